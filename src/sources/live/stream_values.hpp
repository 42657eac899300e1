#pragma once

#include "stream.hpp"

namespace baolero::stream {

inline constexpr int max_value = 1 << 20;

/// What is not finite becomes 0.
StreamValues quantise(const PerformanceFrame& frame, StreamValues previous);
/// Any values give a frame that is fit to show.
PerformanceFrame restore(const StreamValues& values);

}  // namespace baolero::stream
