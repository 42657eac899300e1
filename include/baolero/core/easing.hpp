#pragma once

#include <cstdint>

namespace baolero {

/// Easing curves. `back` and `elastic` overshoot the goal, and `bounce` rebounds from it.
enum class Easing : std::uint8_t { linear, in, out, in_out, back, elastic, bounce };

/// Evaluates an easing curve. `share` is the progress, and is clamped to the range 0 to 1.
float ease(Easing easing, float share);

}  // namespace baolero
