#pragma once

#include "baolero/rig/skeleton.hpp"

/// These change the rest of a skeleton that has all the required bones of the humanoid.
namespace baolero {

/// The nearest rotation that takes axes to axes.
Quat snap_to_axes(Quat rotation);

Vec3 rest_position(const Skeleton& skeleton, Bone bone);

/// Turns a bone, and what hangs from it, by a rotation in the model's space.
void turn_rest(Skeleton& skeleton, Bone bone, Quat by);

/// Points a bone along `way` if it is more than `slack` off, and returns the turn that it took.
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
