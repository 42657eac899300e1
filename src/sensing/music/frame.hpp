#pragma once

#include <array>

#include "baolero/core/simd.hpp"
#include "baolero/music/listen.hpp"

namespace baolero::music {

inline constexpr int frames_per_s = 50;
inline constexpr int hop_samples = listening_rate / frames_per_s;
inline constexpr int window_samples = 1536;
inline constexpr int band_count = 136;

/// A beat lasts from 14 to 55 frames, which is from 214 to 55 beats a minute.
inline constexpr int shortest_beat = 14;
inline constexpr int beat_lengths = 42;

using Twelve = std::array<float, 12>;

/// Magnitudes as log10(1 + m), a quarter tone apart, and then each one's rise since the last frame.
using Bands = std::array<float, std::size_t{2} * band_count>;

/// What is kept of 20 ms of sound. Frame t is centred on sample `t * hop_samples`.
struct Frame {
  Twelve levels{};              ///< The bands' means in twelve groups, from low to high.
  Twelve rises{};               ///< Likewise.
  std::array<float, 4> flux{};  ///< Mean rises, split at 200, 800 and 3200 Hz.
  Twelve chroma{};              ///< The bands summed by pitch class, from A.
  Twelve magnitudes{};          ///< Of the groups: linear, and with no boost.
  float level = 0;              ///< The mean of all bands.
};

/// A voter's belief that a frame holds a beat of any kind, and that it holds a downbeat.
struct Vote {
  float beat = 0;
  float downbeat = 0;
};

/// Gives the weights of an exponential mean that has no bias at its start.
class MeanRate {
 public:
  explicit MeanRate(float frames) : rate_(1 / frames) {}

  /// The share of the way that the mean moves towards its next value.
  float next() {
    filled_ += rate_ * (1 - filled_);
    return rate_ / filled_;
  }

 private:
  float rate_;
  float filled_ = 0;
};

class RunningMean {
 public:
  explicit RunningMean(float frames) : rate_(frames) {}

  float add(float value) { return mean_ = settled(mean_ + rate_.next() * (value - mean_)); }

  /// A mean that decays through silence would end among the denormal numbers, which are slow.
  static float settled(float mean) { return mean > -1e-15f && mean < 1e-15f ? 0 : mean; }

 private:
  MeanRate rate_;
  float mean_ = 0;
};

/// A `RunningMean` of each of several values.
template <std::size_t Count>
class RunningMeans {
 public:
  explicit RunningMeans(float frames) : rate_(frames) {}

  const std::array<float, Count>& add(const std::array<float, Count>& values) {
    const float share = rate_.next();
    for (std::size_t i = 0; i < Count; ++i)
      means_[i] = RunningMean::settled(means_[i] + share * (values[i] - means_[i]));
    return means_;
  }

 private:
  MeanRate rate_;
  std::array<float, Count> means_{};
};

}  // namespace baolero::music
