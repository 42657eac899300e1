#pragma once

#include "baolero/animate/hinge_limb.hpp"
#include "steps.hpp"

namespace baolero::capture {

/// The directions, in the world, that put a limb's fixed bones nearest to three landmarks. Depth
/// gives way first, as it is the least certain.
LimbTarget aim_limb(const Observed& seen, const Proportions& proportions, const PosedBody& body,
                    Limb limb, const std::array<Mark, 3>& marks, std::size_t t);

}  // namespace baolero::capture
