#include "baolero/animate/retarget.hpp"

#include <utility>

#include <algorithm>

namespace baolero {
namespace {

Mat3 above_hips(const Skeleton& skeleton, const RestPose& rest) {
  const int parent = skeleton.joints[skeleton.humanoid[Bone::hips]].parent;
  return parent == no_joint ? Mat3(1) : Mat3(rest.matrices[parent]);
}

}  // namespace

HumanPose fold_missing_bones(const Skeleton& skeleton, HumanPose pose) {
  for (const Bone bone : all_bones) {
    if (skeleton.has(bone)) continue;
    const Quat rotation = std::exchange(pose.rotations[bone], no_rotation);
    if (bone == Bone::upper_chest && skeleton.has(Bone::chest)) {
      pose.rotations[Bone::chest] *= rotation;
      continue;
    }
    for (const Bone child : all_bones)
      if (child != bone && parent_bone(child) == bone)
        pose.rotations[child] = rotation * pose.rotations[child];
  }
  return pose;
}

void allow_for_shoulders(const Proportions& proportions, HumanPose& pose) {
  const BodyLengths person;
  const float usual_half_width =
      person.shoulder_width_m / 2 / (person.upper_arm_m + person.forearm_m);
  for (const Side side : both_sides) {
    const auto [upper, lower, end] = arm(side);
    const float arm_m = proportions.length_m(arm(side));
    if (arm_m <= 0) continue;
    const Vec3 out = x_axis * outward(side);
    const Vec3 wrist =
        pose.rotations[upper] *
        (proportions.offset(lower) + pose.rotations[lower] * proportions.offset(end)) / arm_m;
    const float narrower =
        usual_half_width -
        glm::dot(proportions.rest[upper] - proportions.rest[Bone::hips], out) / arm_m;
    // Hands at the sides are never drawn in, as wide shoulders come with a wide body.
    const float share =
        ramp(narrower > 0 ? 0.8f : 0, narrower > 0 ? 0 : -0.25f, glm::dot(wrist, out));
    pose.rotations[upper] =
        rotation_between(wrist, wrist + out * share * std::max(narrower, -0.15f)) *
        pose.rotations[upper];
  }
}

void apply_pose(const Skeleton& skeleton, std::span<const Mat4> rest, const HumanPose& pose,
                float leg_length_m, std::span<Transform> joints) {
  apply_pose(skeleton, RestPose(skeleton, rest), pose, leg_length_m, joints);
}

void apply_pose(const Skeleton& skeleton, const RestPose& rest, const HumanPose& pose,
                float leg_length_m, std::span<Transform> joints) {
  for (const Bone bone : all_bones)
    if (const int joint = skeleton.humanoid[bone]; joint != no_joint)
      joints[joint].rotation = rest.to_local(joint, pose.rotations[bone]);
  if (const int hips = skeleton.humanoid[Bone::hips]; hips != no_joint)
    joints[hips].translation =
        skeleton.joints[hips].rest.translation +
        glm::inverse(above_hips(skeleton, rest)) * (pose.travel * leg_length_m);
}

HumanPose read_pose(const Skeleton& skeleton, const RestPose& rest,
                    std::span<const Transform> joints, float leg_length_m) {
  HumanPose pose;
  for (const Bone bone : all_bones)
    if (const int joint = skeleton.humanoid[bone]; joint != no_joint)
      pose.rotations[bone] = rest.from_local(joint, joints[joint].rotation);
  if (const int hips = skeleton.humanoid[Bone::hips]; hips != no_joint)
    pose.travel = above_hips(skeleton, rest) *
                  (joints[hips].translation - skeleton.joints[hips].rest.translation) /
                  leg_length_m;
  return pose;
}

}  // namespace baolero
