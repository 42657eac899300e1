#pragma once

#include "baolero/rig/performance.hpp"

namespace baolero {

/// Smooths the frames in which a joint accelerates too fast for a figure of this height, as at a
/// cut. The rest of the performance is unchanged.
void calm_jolts(const Proportions& proportions, float height_m, Performance& performance);

}  // namespace baolero
