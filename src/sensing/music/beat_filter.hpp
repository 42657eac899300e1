#pragma once

#include <vector>

#include "bars.hpp"

namespace baolero::music {

/// The forward algorithm on the model of `decode_bars`, without its bars: a belief about the beat's
/// length and phase, from the past alone.
class BeatFilter {
 public:
  BeatFilter();

  /// Takes the next frame's vote.
  void hear(float vote);

  /// The chance that a beat begins this many frames after the latest one heard.
  float chance_in(int frames) const;
  /// The likeliest length of a beat, in frames.
  int beat_frames() const;

 private:
  /// For each length, the chance of each frame within such a beat.
  std::array<std::vector<float>, beat_lengths> chances_;
};

/// The forward algorithm on the place of each beat in its bar.
class BarFilter {
 public:
  /// Moves on to the next beat, given the votes around the one before it.
  void advance(Vote heard);
  /// The likeliest position of a beat, this many after the current one.
  int position(int ahead = 0) const;

 private:
  std::array<float, place_count> chances_{1, 1, 1, 1, 0.3f, 0.3f, 0.3f};
  RunningMean usual_log_odds_{12};
};

}  // namespace baolero::music
