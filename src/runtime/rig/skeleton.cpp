#include "baolero/rig/skeleton.hpp"

#include <cassert>

#include "baolero/core/simd.hpp"

namespace baolero {

Pose rest_pose(const Skeleton& skeleton) {
  Pose pose;
  for (const Joint& joint : skeleton.joints) pose.push_back(joint.rest);
  return pose;
}

void to_model_space(const Skeleton& skeleton, std::span<const Transform> pose,
                    std::span<Mat4> matrices) {
  assert(pose.size() == skeleton.joints.size() && matrices.size() == pose.size());
  const Mat4 origin(1);
  const Joint* joint = skeleton.joints.data();
  for (std::size_t i = 0; i < pose.size(); ++i, ++joint) {
    const Mat4& parent = joint->parent == no_joint ? origin : matrices[joint->parent];
    simd::store(simd::place(simd::load(parent), pose[i]), matrices[i]);
  }
}

Mat4 model_matrix(const Skeleton& skeleton, std::span<const Transform> pose, int joint) {
  Mat4 matrix(1);
  const simd::Columns origin = simd::load(matrix);
  simd::Columns below = origin;
  for (; joint != no_joint; joint = skeleton.joints[joint].parent)
    below = simd::place(origin, pose[joint]) * below;
  simd::store(below, matrix);
  return matrix;
}

RestPose::RestPose(const Skeleton& skeleton, std::span<const Mat4> rest)
    : matrices(rest.begin(), rest.end()) {
  for (const Joint& joint : skeleton.joints) {
    parents.push_back(joint.parent == no_joint ? no_rotation : rotation_of(rest[joint.parent]));
    rotations.push_back(parents.back() * joint.rest.rotation);
  }
}

std::vector<Mat4> rest_matrices(const Skeleton& skeleton) {
  std::vector<Mat4> matrices(skeleton.joints.size());
  to_model_space(skeleton, rest_pose(skeleton), matrices);
  return matrices;
}

bool is_below(const Skeleton& skeleton, int joint, int above) {
  if (joint <= above) return false;
  while (joint > above) joint = skeleton.joints[joint].parent;
  return joint == above;
}

Skeleton make_skeleton(const Proportions& proportions) {
  Skeleton skeleton;
  for (const Bone bone : all_bones) {
    Joint joint{.name = std::string(bone_name(bone))};
    if (bone == Bone::hips) {
      joint.rest.translation = proportions.rest[bone];
    } else {
      joint.parent = skeleton.humanoid[present_parent(skeleton, bone)];
      joint.rest.translation = proportions.offset(bone);
      if (joint.rest.translation == Vec3(0)) continue;
    }
    skeleton.humanoid[bone] = static_cast<int>(skeleton.joints.size());
    skeleton.joints.push_back(std::move(joint));
  }
  return skeleton;
}

Bone present_parent(const Skeleton& skeleton, Bone bone) {
  bone = parent_bone(bone);
  while (bone != Bone::hips && !skeleton.has(bone)) bone = parent_bone(bone);
  return bone;
}

}  // namespace baolero
