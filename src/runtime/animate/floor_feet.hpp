#pragma once

#include <cmath>

#include "baolero/rig/humanoid.hpp"

/// What footwork and floor work must agree on.
namespace baolero {

/// How high the ankle's joint is when the foot lies on its side or top.
inline float ankle_radius_m(const Proportions& proportions) {
  return proportions.rest[Bone::left_foot].y / 2;
}

/// Small values go to zero and large ones pass, less `slack`.
inline float take_up_slack(float value, float slack) {
  return value - slack * std::tanh(value / slack);
}

}  // namespace baolero
