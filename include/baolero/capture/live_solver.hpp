#pragma once

#include <map>
#include <string>

#include "baolero/core/pimpl.hpp"
#include "baolero/core/smoothing.hpp"
#include "baolero/rig/performance.hpp"
#include "baolero/vision/tracker.hpp"

namespace baolero {

/// Named measurements of one performer at one camera: lengths, the vertical and the resting face.
using Calibration = std::map<std::string, float, std::less<>>;

/// Solves landmarks into motion live, a frame at a time. Each measurement that the calibration
/// lacks is learned from the first two seconds in which it is visible.
class LiveSolver {
 public:
  explicit LiveSolver(const Calibration& known = {});

  /// Solves one frame, which must contain a person. Frames come in order; `size` is the picture's.
  PerformanceFrame follow(const Sighting& sighting, Size size, const LiveSmoothing& smoothing);

  /// The measurements that were given, and those that have been fully learned since.
  Calibration calibration() const;

  /// Whether the person sits, or is too near for their knees to show. The legs then stay at rest.
  bool seated() const;

 private:
  struct State;
  Pimpl<State> state_;
};

}  // namespace baolero
