#pragma once

#include <span>
#include <vector>

#include "downmix.hpp"
#include "stereo_mix.hpp"

namespace baolero::ffmpeg {

bool is_usable_sound(int channels, int rate_hz);

enum class Channels : std::uint8_t { mono = 1, stereo = 2 };

/// Turns frames of sound in any format into interleaved floats with one rate and one count of
/// channels. The frames' format may change on the way. What is not a number becomes silence.
class SoundConverter {
 public:
  SoundConverter(int rate_hz, Channels channels) : rate_hz_(rate_hz), channels_(channels) {}

  int rate_hz() const { return rate_hz_; }
  int channels() const { return static_cast<int>(channels_); }

  /// Replaces the block's samples. False for a frame that cannot be used.
  bool convert(const AVFrame& frame, std::vector<float>& block);
  /// Adds to the block the few samples that the resampler still holds.
  void flush(std::vector<float>& block);
  /// The length of the sound that the resampler holds.
  double held_s() const;

  /// Makes the next `over_s` of sound longer by `extra_s`, which may be negative.
  void stretch(double extra_s, double over_s);

 private:
  Owned<AVFrame> unpack(const AVFrame& frame) const;
  bool start_resampler(int from_hz);
  void resample(std::span<const float> samples, std::vector<float>& block);

  int rate_hz_;
  Channels channels_;
  int source_rate_hz_ = 0;
  Owned<SwrContext> unpacker_{swr_alloc()};
  Downmix downmix_;
  StereoMix stereo_mix_;
  Owned<SwrContext> resampler_;
  std::vector<float> mixed_;
};

}  // namespace baolero::ffmpeg
