#pragma once

#include "baolero/animate/body_shape.hpp"

/// Floor work: motion in which hands, elbows, knees, seat, back or head bear weight.
namespace baolero {

/// Marks the parts that rest on the floor, in clean motion that already stands on y = 0.
void find_supports(const Proportions& proportions, Performance& performance);

/// Settles a body on the floor, with its supports and its feet together. Each part that is
/// `supported` touches the floor, a supporting hand lies flat and keeps its spot, and nothing is
/// under the floor. The hips move and the body tips and bends as little as that takes; a part that
/// cannot reach comes as near as it can. The feet are treated as by `plant_feet`, or by `pin_feet`
/// if the motion is clean, and where the body only stands that is all that happens.
/// The pose should already be near the floor, as `stand_on_floor` leaves it.
void settle_on_floor(const Proportions& proportions, const BodyShape& shape, float height_m,
                     Performance& performance);

/// The same for a person of whom only the skeleton is known, such as a captured dancer.
void settle_on_floor(const Proportions& proportions, Performance& performance);

}  // namespace baolero
