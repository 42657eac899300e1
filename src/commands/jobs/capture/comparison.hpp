#pragma once

#include "baolero/capture/track.hpp"

namespace baolero {

/// The source with its landmarks on the left of a picture, and the avatar on the right.
class Comparison {
 public:
  /// A size that suits a source of this shape.
  static Size default_size(Size source);
  /// The part of the picture that is left for the avatar.
  static Size avatar_size(Size source, Size picture);

  /// The video is open at the tracks' start.
  Comparison(VideoReader video, std::shared_ptr<const VideoTracks> tracks, Size picture)
      : video_(std::move(video)), tracks_(std::move(tracks)), size_(picture) {}

  /// Replaces a picture of the avatar with one of both. Times count from the tracks' start, and
  /// never go back.
  Result<> set_beside(double time_s, Image& avatar);

 private:
  VideoReader video_;
  std::shared_ptr<const VideoTracks> tracks_;
  Size size_;
};

}  // namespace baolero
