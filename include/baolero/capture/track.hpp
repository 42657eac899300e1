#pragma once

#include <limits>

#include "baolero/core/monitor.hpp"
#include "baolero/media/video_reader.hpp"
#include "baolero/vision/tracker.hpp"

namespace baolero {

/// One person's landmarks through a part of a video.
struct LandmarkTrack {
  /// Of the pictures that the pixels refer to. If the video changes shape, they have that of its
  /// widest frame, and a narrower frame stands in their middle.
  Size size;
  double start_s = 0;
  double end_s = 0;
  std::vector<Sighting> sightings;  ///< In order, at the video's own times.
};

/// A place in a video.
struct Pointing {
  Vec2 at{0.5f};  ///< From 0 at the picture's top left, to 1.
  double time_s = 0;
};

struct TrackOptions {
  TrackerOptions tracker;
  double start_s = 0;
  double end_s = std::numeric_limits<double>::infinity();
  /// A faster video has frames left out, down to about this rate.
  double fps = 30;
  /// The person there is followed, before that time too.
  std::optional<Pointing> follow;
};

/// Finds the person in each frame, while another thread decodes the next. The video is open at
/// `start_s`. It fails if nobody is found.
Result<LandmarkTrack> track_video(VideoReader& video, const TrackOptions& options,
                                  const Monitor& monitor = {});

}  // namespace baolero
