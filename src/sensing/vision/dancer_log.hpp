#pragma once

#include <span>

#include "baolero/vision/tracker.hpp"
#include "estimate.hpp"

namespace baolero {

/// A reading's landmarks, with less visibility for those that the model is unsure of.
Landmarks weigh_by_heat(const PersonEstimate& person, Size picture);

/// What has been seen of one dancer. Frames are counted from the video's first, and may be written
/// in any order.
class DancerLog {
 public:
  void write(std::size_t frame, const PersonEstimate& person, Size picture, const Details& details);

  /// 0 for a frame in which they were not found.
  float certainty(std::size_t frame) const;
  std::size_t frames_found() const { return found_; }
  /// The median side of their region.
  float usual_side_px() const;
  /// Where they were first found, from the picture's left.
  float first_x_px() const;

  /// Empties the log into a tracking with a sighting for each of the times. If the dancer `stays`,
  /// it is a doubt that they are missing at the start or the end.
  Tracking finish(std::span<const double> times_s, bool stays);

 private:
  struct Measures {
    float certainty = 0;
    float side_px = 0;
  };

  std::size_t first_ = 0;  ///< The frame at which both lists begin.
  std::size_t found_ = 0;
  std::vector<Sighting> sightings_;
  std::vector<Measures> measures_;
};

}  // namespace baolero
