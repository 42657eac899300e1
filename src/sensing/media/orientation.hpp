#pragma once

#include "ffmpeg.hpp"

namespace baolero::ffmpeg {

/// How to turn a stored picture upright: first swap its axes, then reverse them.
struct Orientation {
  bool transpose = false;
  bool flip_x = false;
  bool flip_y = false;

  /// The size after turning, which is also the size before.
  Size turn(Size size) const { return transpose ? Size{size.height, size.width} : size; }
  Image turn(Image stored) const;
};

/// Reads the stream's display matrix, which is how phones say which way up they were held.
Orientation orientation_of(const AVStream& stream, const AVFrame& frame);

}  // namespace baolero::ffmpeg
