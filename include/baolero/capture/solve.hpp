#pragma once

#include "baolero/capture/track.hpp"
#include "baolero/rig/performance.hpp"

namespace baolero {

struct Capture {
  /// The motion from the track's `start_s` on, with the camera towards +Z.
  Performance performance;
  Proportions proportions;  ///< The measurements of the person in the video.
  /// For each frame, a projection from positions relative to the hips, in world axes, to the
  /// track's pixels in homogeneous form. It is for checking the result against the picture.
  std::vector<Mat4> to_pixels;
  bool close_up = false;  ///< The person's knees are hardly ever in the picture.
};

/// Solves a track's landmarks into motion at `fps`. At least one frame must contain a person.
Capture solve_motion(const LandmarkTrack& track, float fps);

}  // namespace baolero
