#pragma once

#include <limits>

#include "baolero/core/monitor.hpp"
#include "baolero/media/video_reader.hpp"
#include "baolero/vision/background.hpp"
#include "baolero/vision/tracker.hpp"

namespace baolero {

/// One person's landmarks through a part of a video.
struct LandmarkTrack {
  /// The picture size that pixel coordinates refer to. If the video changes shape, this has the
  /// shape of its widest frame, and narrower frames are centred in it.
  Size size;
  double start_s = 0;
  double end_s = 0;
  std::vector<Sighting> sightings;  ///< In order, at the video's own times.
  std::vector<TimeRange> doubts;    ///< As in `Tracking`.
};

/// All that was tracked in a video. Each list has one entry for each picture that was looked at.
struct VideoTracks {
  std::vector<LandmarkTrack> dancers;       ///< From the picture's left, or as `follow` has them.
  std::vector<BackgroundClues> background;  ///< If it is empty, nothing is known of the camera.
};

/// A point in one frame of a video.
struct VideoPoint {
  Vec2 at{0.5f};  ///< From (0, 0) at the top left to (1, 1) at the bottom right.
  double time_s = 0;
};

struct TrackOptions {
  TrackerOptions tracker;
  double start_s = 0;
  double end_s = std::numeric_limits<double>::infinity();
  /// Frames of a faster video are skipped, down to about this rate.
  double fps = 30;
  /// The person at each of these points is followed through the whole range, earlier frames too.
  std::vector<VideoPoint> follow;
};

/// Finds the dancers in each frame, while another thread decodes the next. The video must have been
/// opened at `start_s`. Fails if nobody is found.
Result<VideoTracks> track_video(VideoReader& video, const TrackOptions& options,
                                const Monitor& monitor = {});

}  // namespace baolero
