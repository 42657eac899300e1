#pragma once

#include <cstddef>
#include <vector>

#include "baolero/core/math.hpp"

/// Filters over a whole, evenly sampled signal. They use future samples too, so none of them lags.
/// `T` is float or Vec3.
namespace baolero {

/// A Kalman filter and its Rauch-Tung-Striebel backward pass, over position and damped velocity.
/// A weight of 1 is a normal measurement and 0 is a gap, which is bridged; no weights means all 1.
/// At weight 1, motion at `cutoff_hz` comes through at half its size.
template <class T>
std::vector<T> kalman_smooth(const std::vector<T>& values, float fps, float cutoff_hz,
                             const std::vector<float>& weights = {});

/// Smooths rotations as `kalman_smooth` does values.
std::vector<Quat> smooth_rotations(const std::vector<Quat>& rotations, float fps, float cutoff_hz);

/// A Gaussian blur, which never overshoots. It reaches three sigmas each way.
template <class T>
std::vector<T> blur(const std::vector<T>& values, float fps, float sigma_s);

/// The least, greatest or median value within `radius_s` of each sample.
std::vector<float> running_min(const std::vector<float>& values, float fps, float radius_s);
std::vector<float> running_max(const std::vector<float>& values, float fps, float radius_s);
std::vector<float> running_median(const std::vector<float>& values, float fps, float radius_s);

/// A smooth curve that is nowhere below the values, and starts to rise `lead_s` ahead of them.
std::vector<float> smooth_envelope(const std::vector<float>& values, float fps, float lead_s);

/// The rate of change per second, by central differences.
template <class T>
std::vector<T> derivative(const std::vector<T>& values, float fps);

/// The value that `share` of the values lie below, or `fallback` if there are none.
float percentile(std::vector<float> values, float share, float fallback = 0);

/// A range of indices, from `begin` up to but not including `end`.
struct Run {
  std::size_t begin = 0;
  std::size_t end = 0;

  std::size_t size() const { return end - begin; }
  bool operator==(const Run&) const = default;
};

/// Returns the ranges in which the flags are true.
std::vector<Run> find_runs(const std::vector<bool>& flags);

/// A signal made by calling `sample` with each index below `count`.
template <class F>
auto tabulate(std::size_t count, F sample) {
  std::vector<decltype(sample(count))> values;
  values.reserve(count);
  for (std::size_t i = 0; i < count; ++i) values.push_back(sample(i));
  return values;
}

}  // namespace baolero
