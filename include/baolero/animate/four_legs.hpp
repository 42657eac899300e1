#pragma once

#include "baolero/rig/performance.hpp"

namespace baolero {

/// Retargets a person's performance to a quadruped, which rests facing +Z with its arm bones as
/// forelegs. The hind legs follow the person's, and each foreleg steps with the opposite hind leg,
/// as in a trot. A raised arm lifts that foreleg, and two make it rear. Planted hooves are locked.
/// `side_on` turns it by up to 45 degrees, so that its head does not hide its body.
Performance on_four_legs(const Proportions& body, const Performance& person, bool side_on = true);

/// The inverse: retargets a quadruped's motion to an upright person. Steps, bows, rearing and
/// pawing carry over, and otherwise the arms swing with the forelegs. The feet are not locked.
Performance on_two_legs(const Proportions& body, const Performance& animal);

}  // namespace baolero
