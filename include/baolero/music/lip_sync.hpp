#pragma once

#include <array>
#include <span>

#include "baolero/core/pimpl.hpp"
#include "baolero/music/listen.hpp"

namespace baolero {

/// Weights of VRM's aa, ih, ou, ee and oh: the Japanese a, i, u, e and o. The sum is at most 1.
using Visemes = std::array<float, 5>;

/// Live lip sync, in constant memory. It adapts to the microphone's gain, the room's noise and the
/// speaker's voice. A sound that is held for over four seconds is treated as noise.
class LipSync {
 public:
  LipSync();

  /// Takes mono samples at `listening_rate`. The result does not depend on the block size.
  void push(std::span<const float> samples);
  /// The current mouth shape. It is updated for every 10 ms of sound pushed.
  Visemes mouth() const;

 private:
  struct State;
  Pimpl<State> state_;
};

}  // namespace baolero
