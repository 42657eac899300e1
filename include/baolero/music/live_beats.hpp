#pragma once

#include <optional>
#include <span>
#include <vector>

#include "baolero/core/pimpl.hpp"
#include "baolero/music/listen.hpp"

namespace baolero {

/// Follows the beat of sound as it arrives, in constant memory, and finds it again after silence
/// or a change of song. Times count from the first sample. It needs no model files.
///
/// A beat is told before it is heard, so its strength and energy are those of the beats before it.
class LiveBeats {
 public:
  LiveBeats();

  /// Takes mono samples at `listening_rate`, and returns the beats that fall within them. Each is
  /// decided 8 ms before its time, and does not depend on the block size.
  std::vector<Beat> push(std::span<const float> samples);

  /// The predicted next beat, or nothing while there is no music.
  std::optional<Beat> next_beat() const;
  /// The current tempo, or 0 while there is no music.
  float tempo_bpm() const;

 private:
  struct State;
  Pimpl<State> state_;
};

}  // namespace baolero
