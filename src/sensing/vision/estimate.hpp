#pragma once

#include "baolero/vision/landmarks.hpp"
#include "region.hpp"

namespace baolero {

inline constexpr std::array main_joints{
    Mark::left_shoulder, Mark::right_shoulder, Mark::left_elbow, Mark::right_elbow,
    Mark::left_wrist,    Mark::right_wrist,    Mark::left_hip,   Mark::right_hip,
    Mark::left_knee,     Mark::right_knee,     Mark::left_ankle, Mark::right_ankle};

/// One reading of a body by a landmark model.
struct PersonEstimate {
  Landmarks marks;
  Region region;    ///< Where to look for them next.
  float score = 0;  ///< The chance that the region holds a person.
  /// The peak of each landmark's heat map. The score and the visibilities stay high on a wrong
  /// pose, and this does not.
  PerMark<float> heat;
  /// The mean heat of the main joints in the picture. It is over 0.7 for a clear view.
  float certainty = 0;
};

inline bool is_inside(Vec2 pixel, Size picture) {
  return pixel.x >= 0 && pixel.y >= 0 && pixel.x < picture.width && pixel.y < picture.height;
}

}  // namespace baolero
