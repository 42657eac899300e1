#pragma once

#include <cmath>
#include <concepts>
#include <utility>

#include "baolero/core/math.hpp"

/// Causal filters for live input. Each takes a time step, and behaves alike at any frame rate.
namespace baolero {

/// The blend factor for one step of exponential smoothing with the given half-life.
template <std::floating_point T>
T catch_up(T step_s, std::type_identity_t<T> half_life_s) {
  return half_life_s > 0 ? 1 - std::exp2(-step_s / half_life_s) : 1;
}

/// Casiez, Roussel and Vogel's 1 euro filter: a low-pass whose cut-off rises with the speed.
/// `T` is float, Vec2 or Vec3.
template <class T>
class OneEuro {
 public:
  /// The cut-off is `calm_hz` at rest, plus `quickness` hertz for each unit per second of speed.
  T update(T value, float step_s, float calm_hz, float quickness) {
    constexpr float pace_half_life_s = 0.05f;
    if (!std::exchange(started_, true)) smooth_ = last_ = value;
    if (step_s <= 0) return smooth_;
    const T pace = (value - last_) / step_s;
    pace_ = glm::mix(pace_, pace, catch_up(step_s, pace_half_life_s));
    // This is exact for a value that went in a straight line from the last one.
    const float lag_s = 1 / (2 * pi * (calm_hz + quickness * glm::length(pace_)));
    smooth_ = value - pace * lag_s + (smooth_ - last_ + pace * lag_s) * std::exp(-step_s / lag_s);
    last_ = value;
    return smooth_;
  }

 private:
  T smooth_{0}, last_{0}, pace_{0};
  bool started_ = false;
};

/// Settings for smoothing a body that is tracked live.
struct LiveSmoothing {
  float calm_hz = 0.8f;
  float quickness = 10;  ///< The cut-off's rise, in hertz for each m/s of speed.
  float range_m = 0.5f;  ///< How far the hips may move from an anchor that trails the feet.
  float anchor_half_life_s = 5;
};

}  // namespace baolero
