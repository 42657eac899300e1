#include "baolero/stage/scene.hpp"

namespace baolero {

Mat4 deep_projection(const Camera& camera, Size size) {
  return camera.view_projection(size.aspect(), 0.06f, 2000);
}

View view_of(const Camera& camera, Size size) {
  return {deep_projection(camera, size), camera.eye, static_cast<float>(size.height)};
}

std::vector<Instance> instances_of(const Crowd& crowd) {
  std::vector<Instance> instances;
  for (std::size_t i = 0; i < crowd.size(); ++i) {
    const CrowdCopy& copy = crowd.copies()[i];
    if (!copy.visible) continue;
    const auto& levels = crowd.models()[copy.model];
    instances.push_back({.model = levels->avatar,
                         .pose = {.time_s = crowd.time_s()},
                         .detail = CrowdDetail{levels, copy, crowd.member(i).dye}});
  }
  return instances;
}

}  // namespace baolero
