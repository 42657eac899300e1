#pragma once

#include "baolero/avatar/avatar.hpp"
#include "baolero/rig/take.hpp"

namespace baolero {

/// Calls `visit(pose, frame)` with what each frame of a take does to the humanoid's bones alone,
/// for formats that hold no other joints. The avatar must be on stage throughout.
template <class Visit>
void visit_human_poses(const Avatar& avatar, const TakeView& take, Visit visit) {
  const Skeleton& skeleton = avatar.skeleton;
  Skinner skinner(skeleton);
  for (std::size_t t = 0; t < take.frames; ++t) {
    const TakeFrame& frame = *take.at(t);
    const auto moves = skinner.matrices(frame.pose);
    PosedBody body;
    body.positions[Bone::hips] =
        transform_point(moves[skeleton.humanoid[Bone::hips]], avatar.proportions.rest[Bone::hips]);
    for (const Bone bone : all_bones)
      body.rotations[bone] = skeleton.has(bone) ? rotation_of(moves[skeleton.humanoid[bone]])
                                                : body.rotations[parent_bone(bone)];
    visit(pose_of(avatar.proportions, body), frame);
  }
}

}  // namespace baolero
