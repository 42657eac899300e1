#pragma once

#include "baolero/core/math.hpp"

/// How much of a person's motion a four-legged body takes. `on_four_legs` multiplies by these
/// shares, and `on_two_legs` divides by them.
namespace baolero::gait {

inline constexpr float most_side_on = 45 * degree;
inline constexpr Vec3 stride_shares{0.35f, 0, 0.6f};
inline constexpr float lift_share = 0.7f;
inline constexpr float dip_share = 0.55f;
inline constexpr float bow_share = 0.35f;
inline constexpr float roll_share = 0.6f;

/// Of the head's turn about each axis.
inline constexpr Vec3 look_shares{0.7f, 0.6f, 0.8f};
/// The head undoes this much of the trunk's pitch, and of its turn away from the audience.
inline constexpr float level_head_share = 0.75f;
inline constexpr float look_back_share = 0.45f;

/// A lifted hoof is at this offset from its shoulder, in leg lengths, plus these shares of the
/// hand's offset from the person's shoulder, in metres.
inline constexpr Vec3 paw_offset{0, -0.58f, 0.68f};
inline constexpr Vec3 paw_shares{0.3f, 0.5f, 0.2f};

}  // namespace baolero::gait
