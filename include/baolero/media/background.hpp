#pragma once

#include "baolero/media/video_reader.hpp"

namespace baolero {

/// What stands behind the actors: a colour, a picture, or a video that loops.
class Background {
 public:
  /// `name` is a file, a colour's name, or a colour such as #00ff00.
  static Result<Background> open(const std::string& name, Size size);

  /// The picture at a time, scaled and cropped to fill the size. Seeking backwards is slow.
  Result<Image> at(double time_s);

 private:
  explicit Background(Size size) : picture_(size, {0, 0, 0, 255}) {}

  Image picture_;
  std::optional<VideoReader> video_;
  double loop_start_s_ = 0;
  double shown_s_ = -1;
  double asked_s_ = 0;
};

}  // namespace baolero
