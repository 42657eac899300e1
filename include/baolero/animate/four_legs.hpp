#pragma once

#include "baolero/rig/performance.hpp"

namespace baolero {

/// A person's performance as a four-legged body does it. The body rests facing +Z, with the arms'
/// bones as forelegs. Its hind legs follow the person's, and each foreleg steps with the opposite
/// hind leg, as in a trot. A raised arm lifts that foreleg, and with both arms up it rears. It
/// stands a little side-on if asked, as its body would hide behind its head. Planted hooves are
/// locked.
Performance on_four_legs(const Proportions& body, const Performance& person, bool side_on = true);

/// The way back: a four-legged body's motion as a person does it, upright. The steps, bows, rearing
/// and pawing carry over. The arms otherwise swing with the forelegs. The feet are not yet locked.
Performance on_two_legs(const Proportions& body, const Performance& animal);

}  // namespace baolero
