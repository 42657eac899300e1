#pragma once

#include <vector>

#include "ffmpeg.hpp"

namespace baolero::ffmpeg {

/// Mixes any channels into one that is about as loud as they are, whatever their phases.
class Downmix {
 public:
  /// The frame holds interleaved floats.
  void mix(const AVFrame& frame, std::vector<float>& mono);

 private:
  /// Running sums, over about a second.
  struct Channel {
    float power = 0;
    float agreement = 0;  ///< Its product with the loudest channel.
    float sign = 1;
    float weight = 0;
  };

  std::vector<Channel> channels_;
};

}  // namespace baolero::ffmpeg
