#pragma once

#include <functional>
#include <optional>

#include "baolero/animate/poser.hpp"

namespace baolero {

/// Fits a pose that was made for a flat floor to uneven ground. Each foot keeps its height above
/// the ground under it and lies along the slope, and the pelvis drops for the lower foot.
struct FootIk {
  /// Returns the world height of the ground near a point, or NaN if there is none. It is called
  /// several times for each foot, on the updating thread.
  std::function<float(Vec3 point)> height_at;
  float max_step = 0.6f;  ///< The most the ground may be above or below the actor, in leg lengths.
  float max_slope = 35 * degree;
  float half_life_s = 0.04f;  ///< Smooths changes of height, as at the edge of a stair.

  /// State between updates: the ground's height under each foot, then under each foreleg.
  std::array<std::optional<float>, 4> levels_m{};
};

void solve(FootIk& ik, const Poser& poser, const Proportions& proportions, bool four_legged,
           float step_s);

}  // namespace baolero
