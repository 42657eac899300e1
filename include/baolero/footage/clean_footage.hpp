#pragma once

#include "baolero/capture/track.hpp"
#include "baolero/stage/scene.hpp"

namespace baolero {

/// The light of one shot, as its pictures suggest it.
struct FootageLight {
  Vec3 colour{1};  ///< How a white surface looks in it, in linear light.
  /// Where it comes from: -1 at the picture's left, 0 in front, and 1 at the right.
  float side = 0;
};

struct CleanPicture {
  FootageLight light;
  /// Fills an image with the picture, stretched to its size. It may run on another thread while
  /// later pictures are prepared, but only one picture may be painted at a time.
  Overlay paint;
};

/// A tracked video with its dancers painted out. Pictures are worked out as they are asked for, and
/// are the same in any order. Memory does not grow with the video's length.
class CleanFootage {
 public:
  static Result<CleanFootage> open(const std::filesystem::path& video,
                                   std::shared_ptr<const VideoTracks> tracks,
                                   const std::filesystem::path& models, const Monitor& monitor);

  /// Finds the background for a picture, which is counted as the tracks' sightings are. It is
  /// quickest in order of time.
  Result<CleanPicture> prepare(std::size_t picture);

 private:
  struct State;
  explicit CleanFootage(Pimpl<State> state) : state_(std::move(state)) {}

  Pimpl<State> state_;
};

}  // namespace baolero
