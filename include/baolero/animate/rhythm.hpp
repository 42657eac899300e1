#pragma once

#include <span>

#include "baolero/rig/performance.hpp"

/// The timing of motion. A hit is a moment at which the body slows and sets off again.
namespace baolero {

/// For each frame, the joints' mean speed relative to the hips, in leg lengths per second.
std::vector<float> body_speeds(const Performance& performance);

struct Hit {
  double time_s = 0;
  float depth = 0;  ///< How far the speed dips, as a fraction of the speed around it.
};

std::vector<Hit> find_hits(const Performance& performance);

/// The beat times that best fit the motion's hits. Empty if the motion is too short or too still.
std::vector<double> find_pulse(const Performance& performance);

/// Convert a value to a fractional index in `marks`, and back. `marks` has two or more increasing
/// values. Both extrapolate linearly beyond the ends.
double place_among(std::span<const double> marks, double value);
double value_among(std::span<const double> marks, double place);

/// Retimes a performance, piecewise linearly, so that each time in `from_s` moves to its `to_s`.
Performance warp(const Performance& performance, std::span<const double> from_s,
                 std::span<const double> to_s, double duration_s);

/// For each beat, the time of the best hit near it, or the beat's own time if there is none.
std::vector<double> hits_for(const Performance& performance, std::span<const double> beats_s);

/// Exaggerates or damps the trunk, arms and hip dip about their moving average. `gains` has one
/// factor for each frame. The feet stay where they are.
void scale_amplitude(Performance& performance, std::span<const float> gains);

}  // namespace baolero
