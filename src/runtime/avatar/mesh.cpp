#include "baolero/avatar/mesh.hpp"

#include <algorithm>

namespace baolero {

void add_influence(Skin& skin, std::uint16_t joint, float weight) {
  int weakest = 0;
  for (int i = 1; i < 4; ++i)
    if (skin.weights[i] < skin.weights[weakest]) weakest = i;
  if (!(weight > skin.weights[weakest])) return;
  skin.joints[weakest] = joint;
  skin.weights[weakest] = weight;
}

std::size_t strongest(const Skin& skin) {
  return std::max({0, 1, 2, 3}, [&](int a, int b) { return skin.weights[a] < skin.weights[b]; });
}

Vec3 skin_point(Vec3 position, const Skin& skin, std::span<const Mat4> matrices) {
  Vec3 sum(0);
  for (int i = 0; i < 4; ++i)
    sum += skin.weights[i] * transform_point(matrices[skin.joints[i]], position);
  return sum;
}

Bounds rest_bounds(const Mesh& mesh) {
  Bounds bounds;
  for (const Vertex& vertex : mesh.vertices) bounds.add(vertex.position);
  return bounds;
}

bool has_scenery(const Mesh& mesh) {
  return std::ranges::any_of(mesh.primitives,
                             [](const Primitive& part) { return part.material.scenery; });
}

}  // namespace baolero
