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

  /// The video is open at the track's start. The track must outlive this.
  Comparison(VideoReader video, const LandmarkTrack& track, Size picture)
      : video_(std::move(video)), track_(&track), size_(picture) {}

  /// Times count from the track's start, and never go back.
  Result<Image> beside(const Image& avatar, double time_s);

 private:
  VideoReader video_;
  const LandmarkTrack* track_;
  Size size_;
};

}  // namespace baolero
