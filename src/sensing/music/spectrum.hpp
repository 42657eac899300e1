#pragma once

#include <span>

#include "baolero/media/fft.hpp"
#include "frame.hpp"

namespace baolero::music {

/// The short-time Fourier transform, in the bands that BeatNet was trained on.
class Spectrum {
 public:
  /// The next frame, from the samples around it, made louder by `gain`.
  Frame next(std::span<const float, window_samples> samples, float gain);
  /// Of the latest frame.
  const Bands& bands() const { return bands_; }

 private:
  RealFft fft_{window_samples};
  Bands bands_{};
  bool begun_ = false;
};

/// What each pitch class of `Frame::chroma` holds when every band is 1.
const Twelve& flat_chroma();

}  // namespace baolero::music
