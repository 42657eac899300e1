#pragma once

#include <optional>

#include "muxer.hpp"
#include "sound_converter.hpp"

namespace baolero::ffmpeg {

/// Lays pictures and sound that come at uneven times on a file's even clock. Each step returns
/// FFmpeg's code.
class LiveTimeline {
 public:
  /// The muxer must outlive it.
  LiveTimeline(Muxer& muxer, VideoFormat format, int sound_rate)
      : muxer_(&muxer), format_(std::move(format)), sound_rate_(sound_rate) {}

  int add_picture(const Image& picture, double time_s);
  int add_sound(std::span<const float> mono, double time_s);
  /// Hands over what is left, before the muxer finishes.
  int finish();

 private:
  double since_start_s(double time_s);
  std::int64_t samples() const { return muxer_->samples() + std::ssize(pending_); }
  int append(std::span<const float> block);
  int add_silence_until(std::int64_t sample);

  Muxer* muxer_;
  VideoFormat format_;
  int sound_rate_;
  std::optional<double> start_s_;
  SoundConverter resampler_{SoundReader::sample_rate, Channels::mono};
  std::vector<float> pending_;  ///< Less than one of the encoder's blocks.
};

}  // namespace baolero::ffmpeg
