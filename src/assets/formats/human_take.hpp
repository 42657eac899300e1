#pragma once

#include "baolero/avatar/avatar.hpp"
#include "baolero/rig/take.hpp"

namespace baolero {

/// What a take does to the humanoid's bones alone, for formats that hold no other joints.
inline std::vector<HumanPose> human_poses(const Avatar& avatar, const Take& take) {
  const Skeleton& skeleton = avatar.skeleton;
  Skinner skinner(skeleton);
  std::vector<HumanPose> poses;
  for (const TakeFrame& frame : take.frames) {
    const auto moves = skinner.matrices(frame.pose);
    PosedBody body;
    body.positions[Bone::hips] =
        transform_point(moves[skeleton.humanoid[Bone::hips]], avatar.proportions.rest[Bone::hips]);
    for (const Bone bone : all_bones)
      body.rotations[bone] = skeleton.has(bone) ? rotation_of(moves[skeleton.humanoid[bone]])
                                                : body.rotations[parent_bone(bone)];
    poses.push_back(pose_of(avatar.proportions, body));
  }
  return poses;
}

}  // namespace baolero
