#pragma once

#include "baolero/rig/skeleton.hpp"

/// Tools that edit a skeleton's rest pose. The skeleton must have all required humanoid bones.
namespace baolero {

/// The nearest rotation that takes axes to axes.
Quat snap_to_axes(Quat rotation);

Vec3 rest_position(const Skeleton& skeleton, Bone bone);

/// Rotates a bone and its descendants by a rotation in model space.
void turn_rest(Skeleton& skeleton, Bone bone, Quat by);

/// Points a bone along `way` if it is over `slack` radians off. Returns the rotation applied.
Quat aim_rest(Skeleton& skeleton, Bone bone, Bone child, Vec3 way, float slack);

/// The rotation that takes a standing skeleton to face +Z with +Y up.
Quat facing_turn(const Skeleton& skeleton, Vec3 up);

/// Whether it stands on its hands and feet, with its trunk level, whichever way is up.
bool rests_on_four_legs(const Skeleton& skeleton);

/// If the rest is plainly a frame of some motion, stands the skeleton up as its bones suggest.
void undo_stored_pose(Skeleton& skeleton);

/// Puts the arms out with their palms down. The skeleton already faces +Z.
void raise_arms(Skeleton& skeleton, float slack);

/// Raises the arms, and puts the legs straight down.
void make_t_pose(Skeleton& skeleton, float slack);

}  // namespace baolero
