#include "baolero/avatar/avatar.hpp"

#include <algorithm>

#include <utility>

#include "baolero/core/simd.hpp"

namespace baolero {

std::string credit_line(const Avatar& avatar) {
  std::string line = avatar.name;
  for (const char* joiner = " by "; const std::string& author : avatar.credits.authors)
    line.append(std::exchange(joiner, ", ")).append(author);
  return avatar.credits.licence.empty() ? line : line + " (" + avatar.credits.licence + ")";
}

std::vector<std::array<std::uint32_t, 3>> firm_triangles(const Avatar& avatar) {
  const auto& joints = avatar.skeleton.joints;
  std::vector<bool> swings(joints.size());
  for (const SpringChain& chain : avatar.springs.chains)
    for (const SpringJoint& joint : chain.joints) swings[joint.joint] = true;
  for (std::size_t j = 0; j < joints.size(); ++j)
    if (joints[j].parent != no_joint && swings[joints[j].parent]) swings[j] = true;
  const auto is_firm = [&](std::uint32_t index) {
    const Skin& skin = avatar.mesh.vertices[index].skin;
    float loose = 0;
    for (int k = 0; k < 4; ++k) loose += swings[skin.joints[k]] ? skin.weights[k] : 0;
    return loose < 0.2f;
  };
  std::vector<std::array<std::uint32_t, 3>> firm;
  for (const Primitive& primitive : avatar.mesh.primitives)
    for (std::size_t i = 0; i + 2 < primitive.indices.size(); i += 3) {
      const std::array corners{primitive.indices[i], primitive.indices[i + 1],
                               primitive.indices[i + 2]};
      if (std::ranges::all_of(corners, is_firm)) firm.push_back(corners);
    }
  return firm;
}

Skinner::Skinner(const Skeleton& skeleton)
    : skeleton_(&skeleton),
      inverse_rest_(rest_matrices(skeleton)),
      matrices_(skeleton.joints.size()) {
  for (Mat4& matrix : inverse_rest_) matrix = glm::inverse(matrix);
}

std::span<const Mat4> Skinner::matrices(std::span<const Transform> pose) {
  to_model_space(*skeleton_, pose, matrices_);
  for (std::size_t i = 0; i < matrices_.size(); ++i)
    simd::store(simd::load(matrices_[i]) * simd::load(inverse_rest_[i]), matrices_[i]);
  return matrices_;
}

}  // namespace baolero
