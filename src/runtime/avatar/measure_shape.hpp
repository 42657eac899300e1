#pragma once

#include "baolero/animate/body_shape.hpp"
#include "baolero/avatar/avatar.hpp"

namespace baolero {

/// Measures the shape that meets the floor from an avatar's mesh, without what hangs on springs.
BodyShape measure_shape(const Avatar& avatar);

}  // namespace baolero
