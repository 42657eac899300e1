#pragma once

#include "floor_solver.hpp"

namespace baolero {

/// Turns each supporting hand flat and opens its fingers, easing in before it lands and out after.
void flatten_hands(const Proportions& proportions, const FloorPassage& passage);

/// Gives a flattened hand one spot on the floor for each time that it bears weight.
LimbPin pin_hand(const Proportions& proportions, const BodyShape& shape,
                 const FloorPassage& passage, Side side);

}  // namespace baolero
