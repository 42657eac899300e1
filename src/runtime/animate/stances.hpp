#pragma once

#include <vector>

#include "baolero/core/filter.hpp"

namespace baolero {

/// A time in which a foot stays on one spot.
struct StancePhase {
  Run frames;
  Vec3 spot{0};
};

/// Plans the stances of one foot from where its ball would go if left free, in leg lengths.
/// Each stance is near its part of that path, and there is time to step between any two.
std::vector<StancePhase> plan_stances(const std::vector<Vec3>& balls,
                                      const std::vector<bool>& planted,
                                      const std::vector<bool>& other_planted, float fps);

}  // namespace baolero
