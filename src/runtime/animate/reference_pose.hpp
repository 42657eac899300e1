#pragma once

#include <optional>

#include "baolero/animate/recording.hpp"

namespace baolero {

/// Where a pose puts the humanoid's joints, with the rotations of their own axes. A bone that the
/// skeleton lacks copies its parent. Where a rig splits a bone, as into a bend and a twist, the
/// rotation is that of the last part.
PosedBody joints_of(const Skeleton& skeleton, std::span<const Transform> pose,
                    std::span<Mat4> spare);

/// Whether the legs are straight below the trunk, and the shoulders square, whichever way is up.
bool is_standing(const PosedBody& joints);

/// Whether it stands alike on both sides, with its arms out or down, as characters are modelled.
bool looks_modelled(const PosedBody& joints);

/// Whether it stands on its hands and feet, with its trunk level.
bool is_on_four_legs(const PosedBody& joints);

/// The pose that the recording's skeleton was modelled in, if the recording holds it.
std::optional<PosedBody> find_modelled_pose(const Recording& recording,
                                            std::span<const PosedBody> motion);

/// A modelled pose turned to face +Z with +Y up and, unless it is on four legs, put in a T-pose.
PosedBody to_reference_pose(const Skeleton& skeleton, const PosedBody& modelled);

/// A T-pose that is worked out from where each bone's children lie and how its joint moves.
/// The motion has +Y up, and at least one frame. `is_heap` is for a file whose rest lays every bone
/// along one axis, as some BVH do. In those, a limb is straight when its joints' axes line up.
PosedBody work_out_rest(const Skeleton& skeleton, std::span<const PosedBody> motion,
                        bool is_heap = false);

/// Which way is up in a foot's or its toes' own axes, going by the frames in which it stands flat.
/// Unset if it never stands.
std::optional<Vec3> find_sole_up(std::span<const PosedBody> motion, Side side, Bone bone);

}  // namespace baolero
