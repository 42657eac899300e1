#pragma once

#include "baolero/animate/body_shape.hpp"

namespace baolero {

/// Where each ankle should be in each frame, in metres. A leg may fall short of it in floor work,
/// where the hips are left to `settle_on_floor`.
using AnklePaths = PerSide<std::vector<Vec3>>;

/// Moves the hips up or down until the lowest part that bears weight is on the floor. A jump keeps
/// its arc. With no shape, the body has its `usual_shape`.
void stand_on_floor(const Proportions& proportions, const BodyShape& shape,
                    Performance& performance);
void stand_on_floor(const Proportions& proportions, Performance& performance);

/// Locks each planted foot to one spot on the floor, with IK. A foot may still pivot on its ball
/// and lift its heel. One that the body drags too far takes a step, which changes `planted`. A foot
/// that travels is lifted clear of the floor, and the hips sink where a leg would not reach.
/// In floor work a foot may also rest on its heel, side or top.
AnklePaths plant_feet(const Proportions& proportions, Performance& performance);

/// Like `plant_feet`, but for clean motion, which it changes as little as it can: planted feet keep
/// their roll from heel to toe, and swinging feet keep their arcs.
AnklePaths pin_feet(const Proportions& proportions, float height_m, Performance& performance);

}  // namespace baolero
