#pragma once

#include <span>
#include <string>
#include <vector>

#include "baolero/rig/humanoid.hpp"

namespace baolero {

inline constexpr int no_joint = -1;

struct Joint {
  std::string name;
  int parent = no_joint;  ///< Always an earlier joint.
  Transform rest;         ///< Relative to the parent.
};

/// A character's own joints, and which of them are the humanoid's bones.
struct Skeleton {
  std::vector<Joint> joints;
  PerBone<int> humanoid = PerBone<int>::filled(no_joint);

  bool has(Bone bone) const { return humanoid[bone] != no_joint; }
};

/// The transform of each joint relative to its parent.
using Pose = std::vector<Transform>;

Pose rest_pose(const Skeleton& skeleton);

/// Writes each joint's transform in the space of the whole model.
void to_model_space(const Skeleton& skeleton, std::span<const Transform> pose,
                    std::span<Mat4> matrices);
/// The model-space matrix of one joint. For `no_joint` it is the identity.
Mat4 model_matrix(const Skeleton& skeleton, std::span<const Transform> pose, int joint);

std::vector<Mat4> rest_matrices(const Skeleton& skeleton);

/// The rest pose in model space, cached.
struct RestPose {
  explicit RestPose(const Skeleton& skeleton) : RestPose(skeleton, rest_matrices(skeleton)) {}
  RestPose(const Skeleton& skeleton, std::span<const Mat4> rest);

  /// Convert between a joint's local rotation and `turn`, its rotation from rest in model axes.
  Quat to_local(int joint, Quat turn) const {
    return glm::conjugate(parents[joint]) * turn * rotations[joint];
  }
  Quat from_local(int joint, Quat local) const {
    return parents[joint] * local * glm::conjugate(rotations[joint]);
  }

  std::vector<Mat4> matrices;
  std::vector<Quat> rotations, parents;
};

/// Whether `joint` is a descendant of `above`, at any depth.
bool is_below(const Skeleton& skeleton, int joint, int above);

/// Builds a skeleton of humanoid bones only. It leaves out bones that are at their parent's place.
Skeleton make_skeleton(const Proportions& proportions);

/// The nearest ancestor of a bone that the skeleton has.
Bone present_parent(const Skeleton& skeleton, Bone bone);

}  // namespace baolero
