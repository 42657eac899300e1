#pragma once

#include <array>
#include <vector>

#include "ffmpeg.hpp"

namespace baolero::ffmpeg {

/// Mixes any channels into two. Stereo is unchanged, and mono goes to both sides at its own level.
/// Surround sound keeps the level of its front channels, and is turned down only while their sum
/// with the others would clip.
class StereoMix {
 public:
  /// The frame holds interleaved floats, and so does `stereo` afterwards.
  void mix(const AVFrame& frame, std::vector<float>& stereo);

 private:
  void weigh_channels(const AVChannelLayout& layout);
  void limit(std::vector<float>& stereo, int rate_hz);

  /// Each channel's weight on the left and on the right, and the layout that they are for.
  std::vector<std::array<float, 2>> weights_;
  std::uint64_t channel_mask_ = 0;
  float gain_ = 1;
};

}  // namespace baolero::ffmpeg
