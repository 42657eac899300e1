#pragma once

#include <algorithm>

#include "steps.hpp"

namespace baolero::capture {

/// Numbers that are read from some frames only, such as the bend of a finger.
class Readings {
 public:
  /// `found(sighting)` says whether a sighting has them. A find of a frame or two is not believed.
  template <class Found>
  Readings(const LandmarkTrack& track, const Performance& performance, Found found)
      : fps_(performance.fps) {
    for (std::size_t t = 0; t < performance.frames.size(); ++t) {
      const double time_s = track.start_s + (t + 0.5) / fps_;
      const auto next = std::ranges::upper_bound(track.sightings, time_s, {}, &Sighting::time_s);
      sightings_.push_back(&*(next == track.sightings.begin() ? next : next - 1));
      weights_.push_back(found(*sightings_.back()) ? 1 : 0);
    }
    constexpr float least_s = 0.1f;
    for (const Run run : find_runs({weights_.begin(), weights_.end()}))
      if (run.size() < std::min<float>(least_s * fps_, weights_.size()))
        std::fill_n(weights_.begin() + run.begin, run.size(), 0);
  }

  bool empty() const { return !std::ranges::contains(weights_, 1.f); }

  /// 1 where they are found or soon back, easing to 0 where they are lost.
  std::vector<float> presence() const {
    constexpr float bridged_s = 0.3f;
    return blur(running_min(running_max(weights_, fps_, bridged_s), fps_, bridged_s), fps_, 0.12f);
  }

  /// The value that a share of the readings lie below.
  template <class Read>
  float usual(Read read, float share) const {
    std::vector<float> values;
    for (std::size_t t = 0; t < weights_.size(); ++t)
      if (weights_[t] > 0) values.push_back(read(*sightings_[t]));
    return percentile(values, share);
  }

  /// A smoothing spline through the readings: the Kalman smoother's curve is a spline in tension.
  template <class Read>
  auto spline(Read read, float cutoff_hz) const {
    using Value = decltype(read(*sightings_[0]));
    return kalman_smooth(
        tabulate(weights_.size(),
                 [&](std::size_t t) { return weights_[t] > 0 ? read(*sightings_[t]) : Value(0); }),
        fps_, cutoff_hz, weights_);
  }

 private:
  float fps_;
  std::vector<const Sighting*> sightings_;
  std::vector<float> weights_;
};

}  // namespace baolero::capture
