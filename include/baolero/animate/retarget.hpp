#pragma once

#include <span>

#include "baolero/rig/skeleton.hpp"

namespace baolero {

/// Merges the rotation of each bone that the skeleton lacks into its nearest ancestor, or drops it
/// at the end of a limb. Descendants keep their direction.
HumanPose fold_missing_bones(const Skeleton& skeleton, HumanPose pose);

/// Swings the arms out or in for shoulders that are narrower or wider than a person's, so that
/// hands which meet in front still meet, and do not cross.
void allow_for_shoulders(const Proportions& proportions, HumanPose& pose);

/// Writes a pose from `fold_missing_bones` to a skeleton's humanoid joints. `rest` is
/// `rest_matrices(skeleton)`, and must be a T-pose.
void apply_pose(const Skeleton& skeleton, std::span<const Mat4> rest, const HumanPose& pose,
                float leg_length_m, std::span<Transform> joints);

/// A faster `apply_pose` that allocates nothing, and its inverse.
void apply_pose(const Skeleton& skeleton, const RestPose& rest, const HumanPose& pose,
                float leg_length_m, std::span<Transform> joints);
HumanPose read_pose(const Skeleton& skeleton, const RestPose& rest,
                    std::span<const Transform> joints, float leg_length_m);

}  // namespace baolero
