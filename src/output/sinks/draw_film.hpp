#pragma once

#include "baolero/sinks/delivery.hpp"
#include "baolero/sinks/outputs.hpp"

namespace baolero {

/// Draws the frames that the outputs need, which may be none, while another thread finishes and
/// encodes them.
Result<> draw_film(const Film& film, const Delivery& delivery, const Outputs& outputs,
                   const Monitor& monitor);

}  // namespace baolero
