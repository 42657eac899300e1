#pragma once

#include "baolero/rig/performance.hpp"

namespace baolero {

/// Moves the hips up or down until the lower planted foot is on the floor. A jump keeps its arc.
void stand_on_floor(const Proportions& proportions, Performance& performance);

/// Locks each planted foot to one spot on the floor, with IK. A foot may still pivot on its ball
/// and lift its heel. One that the body drags too far takes a step, which changes `planted`. A foot
/// that travels is lifted clear of the floor, and the hips sink where a leg would not reach.
void plant_feet(const Proportions& proportions, Performance& performance);

/// Like `plant_feet`, but for clean motion, which it changes as little as it can: planted feet keep
/// their roll from heel to toe, and swinging feet keep their arcs.
void pin_feet(const Proportions& proportions, float height_m, Performance& performance);

}  // namespace baolero
