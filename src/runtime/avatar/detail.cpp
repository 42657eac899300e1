#include "baolero/avatar/detail.hpp"

#include <algorithm>
#include <functional>
#include <numeric>

#include "mesh_levels.hpp"

namespace baolero {
namespace {

/// How far from each joint the skin that it moves reaches, by weight.
std::vector<float> find_reaches(const Avatar& avatar, std::span<const Mat4> rest) {
  std::vector<float> reaches_m(rest.size());
  for (const Vertex& vertex : avatar.mesh.vertices)
    for (int k = 0; k < 4; ++k) {
      const float weight = vertex.skin.weights[k];
      for (int joint = vertex.skin.joints[k]; weight > 0 && joint != no_joint;
           joint = avatar.skeleton.joints[joint].parent)
        reaches_m[joint] = std::max(reaches_m[joint],
                                    weight * glm::distance(vertex.position, Vec3(rest[joint][3])));
    }
  return reaches_m;
}

/// The last level that poses each joint. None is later than its parent's.
std::vector<int> find_last_levels(const Avatar& avatar, std::span<const Mat4> rest, float height_m,
                                  std::span<const DetailLevel> levels) {
  const Skeleton& skeleton = avatar.skeleton;
  const std::vector<float> reaches_m = find_reaches(avatar, rest);
  std::vector<bool> swings(rest.size());
  for (const SpringChain& chain : avatar.springs.chains)
    for (const SpringJoint& link : chain.joints)
      swings[link.joint] = !std::ranges::contains(skeleton.humanoid.values, link.joint);
  std::vector<int> lasts(rest.size(), static_cast<int>(levels.size()) - 1);
  for (int joint = 0; joint < std::ssize(lasts); ++joint) {
    const int parent = skeleton.joints[joint].parent;
    if (parent == no_joint) continue;
    const bool eye =
        joint == skeleton.humanoid[Bone::left_eye] || joint == skeleton.humanoid[Bone::right_eye];
    const auto keeps = [&](const DetailLevel& level) {
      if (eye) return level.face;
      return swings[joint] ? level.springs : reaches_m[joint] >= level.least_reach * height_m;
    };
    int& last = lasts[joint] = 0;
    while (last < lasts[parent] && keeps(levels[last + 1])) ++last;
  }
  return lasts;
}

/// The longest way from the hips to the skin, along the bones.
float find_radius(const Avatar& avatar, std::span<const Mat4> rest, Vec3 centre) {
  const auto& joints = avatar.skeleton.joints;
  const int hips = avatar.skeleton.humanoid[Bone::hips];
  std::vector<float> ways_m(joints.size());
  for (int joint = 0; joint < std::ssize(joints); ++joint) {
    const int parent = joints[joint].parent;
    ways_m[joint] = parent == no_joint || joint == hips
                        ? glm::distance(centre, Vec3(rest[joint][3]))
                        : ways_m[parent] + glm::distance(rest[parent][3], rest[joint][3]);
  }
  float radius_m = 0;
  for (const Vertex& vertex : avatar.mesh.vertices) {
    float way_m = 0;
    for (int k = 0; k < 4; ++k) {
      const int joint = vertex.skin.joints[k];
      way_m += vertex.skin.weights[k] *
               (ways_m[joint] + glm::distance(vertex.position, Vec3(rest[joint][3])));
    }
    radius_m = std::max(radius_m, way_m);
  }
  return avatar.soft_body ? 1.3f * radius_m : radius_m;  // It stretches.
}

}  // namespace

std::size_t MeshLevel::triangles() const {
  std::size_t count = 0;
  for (const auto& list : indices) count += list.size() / 3;
  return count;
}

CrowdModel::CrowdModel(std::shared_ptr<const Avatar> its_avatar, const Detail& detail)
    : avatar(std::move(its_avatar)),
      meshes(make_mesh_levels(avatar->mesh, detail.mesh_error_px > 0)) {
  const Skeleton& skeleton = avatar->skeleton;
  const std::vector<Mat4> rest = rest_matrices(skeleton);
  const Bounds bounds = rest_bounds(avatar->mesh);
  height_m = bounds.empty() ? 1 : bounds.size().y;
  if (skeleton.has(Bone::hips)) centre = rest[skeleton.humanoid[Bone::hips]][3];
  radius_m = find_radius(*avatar, rest, centre);

  const std::vector<int> lasts = find_last_levels(*avatar, rest, height_m, detail.levels);
  std::vector<int> order(rest.size());
  std::ranges::iota(order, 0);
  std::ranges::stable_sort(order, std::greater(), [&](int joint) { return lasts[joint]; });
  rank_of.resize(order.size());
  joint_counts.resize(detail.levels.size());
  for (const int joint : order) {
    const int parent = skeleton.joints[joint].parent;
    rank_of[joint] = static_cast<int>(ranks.size());
    ranks.push_back({joint, parent == no_joint ? no_joint : rank_of[parent], lasts[joint],
                     glm::inverse(rest[joint])});
    for (int level = 0; level <= lasts[joint]; ++level) ++joint_counts[level];
  }
}

}  // namespace baolero
