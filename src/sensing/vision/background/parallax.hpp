#pragma once

#include "flow_fit.hpp"

namespace baolero {

/// From 0 to 1, by how much of the features' movement the flow of a turning camera leaves
/// unexplained. Features that stood still are left out, as they may be burned in.
float measure_parallax(std::span<const FlowMatch> matches, const Flow& turning);

}  // namespace baolero
