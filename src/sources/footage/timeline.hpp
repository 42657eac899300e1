#pragma once

#include "baolero/capture/track.hpp"
#include "baolero/core/filter.hpp"

/// What the tracks alone say about the pictures of a video, which are counted as its sightings are.
namespace baolero::footage {

double time_of(const VideoTracks& tracks, std::size_t picture);
/// The tracked picture that is showing at a time in the video.
std::size_t picture_at(const VideoTracks& tracks, double time_s);
bool starts_shot(const VideoTracks& tracks, std::size_t picture);

/// The dancer's landmarks in a picture. If the dancer was lost there, it is those from just before
/// and just after, and none if the shot has none so near.
std::vector<const Landmarks*> marks_near(const VideoTracks& tracks, std::size_t dancer,
                                         std::size_t picture);

/// Whether a dancer who was not found has left the picture, having been last or next seen at its
/// side. Otherwise the dancer may still be in it.
bool is_out_of_view(const VideoTracks& tracks, std::size_t dancer, std::size_t picture);

/// One shot, from cut to cut.
struct ShotKeys {
  Run pictures;
  /// The pictures whose background is found, a few each second. They include the first and last.
  std::vector<std::size_t> keys;
  /// Some of the keys, evenly spread, which lend their background to all the others.
  std::vector<std::size_t> anchors;

  /// The anchors and the keys near a key, in order of time.
  std::vector<std::size_t> donors_for(std::size_t key) const;
};

ShotKeys shot_around(const VideoTracks& tracks, std::size_t picture);

/// From the cells of one picture to those of another in its shot, by the tracked motion of the
/// background. It is exactly the identity for a camera that stood still.
Mat3 tracked_warp(const VideoTracks& tracks, std::size_t from, std::size_t to, Size grid);

}  // namespace baolero::footage
