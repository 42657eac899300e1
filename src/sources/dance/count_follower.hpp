#pragma once

#include <algorithm>
#include "baolero/core/smoothing.hpp"

namespace baolero::dancing {

/// A count that catches up with another by going a little faster or slower, and never back.
struct CountFollower {
  static constexpr double most_hurry = 0.3;  ///< As a share of the goal's speed.

  double beat = 0;
  double beats_per_s = 0;

  /// The goal is where it is at the end of the step. The approach is critically damped, and takes
  /// about twice `settle_s`.
  void advance(double step_s, const CountFollower& goal, double settle_s, double fastest = 1e9) {
    constexpr double longest_s = 0.005;
    for (int left = static_cast<int>(step_s / longest_s) + 1, parts = left; left > 0; --left) {
      const double part_s = step_s / parts;
      const double behind = goal.beat - goal.beats_per_s * left * part_s - beat;
      const double most = most_hurry * goal.beats_per_s;
      const double wanted = goal.beats_per_s + std::clamp(behind / settle_s, -most, most);
      beats_per_s += (std::min(wanted, fastest) - beats_per_s) * 4 * part_s / settle_s;
      beat += beats_per_s * part_s;
    }
  }
};

}  // namespace baolero::dancing
