#pragma once

#include "baolero/avatar/avatar.hpp"
#include "baolero/rig/performance.hpp"

namespace baolero::test {

enum class FloorMove : std::uint8_t { handstand, all_fours, kneel, sit, lie, roll };

/// Two seconds on `human_proportions`, resting on the floor. The body sways, so that a hand which
/// is not held would slide. No contacts are marked.
Performance floor_move(FloorMove move);

/// Where an avatar's skin is in one frame, without what hangs on springs.
struct SkinHeights {
  /// Of each part's lowest vertex, in the avatar's heights.
  PerSupport<float> parts;
  float lowest = 0;
};

/// `pose` has a transform for each joint.
SkinHeights skin_heights(const Avatar& avatar, std::span<const Transform> pose);

}  // namespace baolero::test
