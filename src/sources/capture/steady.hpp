#pragma once

#include <vector>

#include "baolero/core/math.hpp"

namespace baolero::capture {

/// Smooths one landmark's path, whose z is depth. It is calm where the point rests and keeps up
/// where it is quick. A value far from its neighbours is dropped; a weight of 0 is a gap.
std::vector<Vec3> steady_path(std::vector<Vec3> path, std::vector<float> weights, float fps);

}  // namespace baolero::capture
