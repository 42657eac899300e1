#pragma once

#include <span>

#include "baolero/core/pimpl.hpp"

namespace baolero {

/// The Fourier transform of real samples, by FFmpeg's tuned code. It allocates only when made.
class RealFft {
 public:
  /// The size is even, and fastest as a power of two times 1, 3, 5 or 15.
  explicit RealFft(int size);

  /// The input buffer. Fill it before each transform, which may overwrite it.
  std::span<float> samples();
  /// Returns the `size / 2 + 1` bins, unscaled, with real and imaginary parts interleaved.
  std::span<const float> transform();

 private:
  struct State;
  Pimpl<State> state_;
};

}  // namespace baolero
