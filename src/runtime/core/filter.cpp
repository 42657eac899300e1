#include "baolero/core/filter.hpp"

#include <algorithm>
#include <cassert>
#include <cmath>
#include <span>

namespace baolero {
namespace {

/// The gains of each step. They depend on the weights alone, so every axis shares them.
struct KalmanGains {
  glm::dmat2 transition{1};
  std::vector<glm::dvec2> forward;
  std::vector<glm::dmat2> backward;
};

KalmanGains kalman_gains(std::size_t count, double fps, double cutoff_hz,
                         const std::vector<float>& weights) {
  // Velocity fades, so that the bridge over a long gap does not fly off along its first tangent.
  constexpr double velocity_memory_s = 0.3;
  // Time is counted in frames, and variance in that of a normal measurement.
  const double decay = std::exp(-1 / (fps * std::max(velocity_memory_s, 1 / cutoff_hz)));
  const double drive = std::pow(2 * std::numbers::pi * cutoff_hz / fps, 4);
  const glm::dmat2 noise = drive * glm::dmat2(1. / 3, 0.5, 0.5, 1);

  KalmanGains gains{.transition = glm::dmat2(1, 0, (1 + decay) / 2, decay)};
  const glm::dmat2 transposed = glm::transpose(gains.transition);
  glm::dmat2 covariance(1e6, 0, 0, 1e3);
  for (std::size_t i = 0; i < count; ++i) {
    const double weight = weights.empty() ? 1 : weights[i];
    const glm::dvec2 gain = covariance[0] * weight / (covariance[0][0] * weight + 1);
    covariance -= glm::outerProduct(gain, covariance[0]);
    const glm::dmat2 predicted = gains.transition * covariance * transposed + noise;
    gains.forward.push_back(gain);
    gains.backward.push_back(covariance * transposed * glm::inverse(predicted));
    covariance = (predicted + glm::transpose(predicted)) / 2.;
  }
  return gains;
}

template <class T>
struct KalmanState {
  T place{0};
  T speed{0};

  KalmanState times(const glm::mat2& m) const {
    return {m[0][0] * place + m[1][0] * speed, m[0][1] * place + m[1][1] * speed};
  }
};

std::size_t frames_in(float seconds, float fps) { return std::lround(seconds * fps); }

template <class Pick>
std::vector<float> running(const std::vector<float>& values, std::size_t radius, Pick pick) {
  return tabulate(values.size(), [&](std::size_t i) {
    const std::size_t begin = i - std::min(i, radius);
    return pick(std::span(values).subspan(begin, std::min(values.size(), i + radius + 1) - begin));
  });
}

}  // namespace

template <class T>
std::vector<T> kalman_smooth(const std::vector<T>& values, float fps, float cutoff_hz,
                             const std::vector<float>& weights) {
  assert(weights.empty() || weights.size() == values.size());
  if (values.empty()) return {};
  const KalmanGains gains = kalman_gains(values.size(), fps, cutoff_hz, weights);
  const glm::mat2 transition(gains.transition);

  std::vector<KalmanState<T>> states(values.size());
  KalmanState<T> state{values[0]};
  for (std::size_t i = 0; i < values.size(); ++i) {
    const T surprise = values[i] - state.place;
    const Vec2 gain(gains.forward[i]);
    states[i] = {state.place + gain.x * surprise, state.speed + gain.y * surprise};
    state = states[i].times(transition);
  }
  for (std::size_t i = values.size() - 1; i-- > 0;) {
    const KalmanState<T> predicted = states[i].times(transition);
    const KalmanState<T> miss{states[i + 1].place - predicted.place,
                              states[i + 1].speed - predicted.speed};
    const KalmanState<T> correction = miss.times(glm::mat2(gains.backward[i]));
    states[i].place += correction.place;
    states[i].speed += correction.speed;
  }
  return tabulate(states.size(), [&](std::size_t i) { return states[i].place; });
}

std::vector<Quat> smooth_rotations(const std::vector<Quat>& rotations, float fps, float cutoff_hz) {
  std::vector<Vec3> axes;
  std::vector<float> scalars;
  Quat previous = no_rotation;
  for (const Quat rotation : rotations) {
    previous = glm::dot(rotation, previous) < 0 ? -rotation : rotation;
    axes.emplace_back(previous.x, previous.y, previous.z);
    scalars.push_back(previous.w);
  }
  axes = kalman_smooth(axes, fps, cutoff_hz);
  scalars = kalman_smooth(scalars, fps, cutoff_hz);
  return tabulate(axes.size(),
                  [&](std::size_t i) { return glm::normalize(Quat(scalars[i], axes[i])); });
}

template <class T>
std::vector<T> blur(const std::vector<T>& values, float fps, float sigma_s) {
  const std::size_t radius = frames_in(3 * sigma_s, fps);
  const auto kernel = tabulate(radius + 1, [&](std::size_t offset) {
    const float distance = static_cast<float>(offset) / (sigma_s * fps);
    return std::exp(-distance * distance / 2);
  });
  return tabulate(values.size(), [&](std::size_t i) {
    T sum(0);
    float total = 0;
    for (std::size_t j = i - std::min(i, radius); j < values.size() && j <= i + radius; ++j) {
      const float weight = kernel[std::max(i, j) - std::min(i, j)];
      sum += weight * values[j];
      total += weight;
    }
    return sum / total;
  });
}

std::vector<float> running_min(const std::vector<float>& values, float fps, float radius_s) {
  return running(values, frames_in(radius_s, fps), std::ranges::min);
}

std::vector<float> running_max(const std::vector<float>& values, float fps, float radius_s) {
  return running(values, frames_in(radius_s, fps), std::ranges::max);
}

std::vector<float> running_median(const std::vector<float>& values, float fps, float radius_s) {
  return running(values, frames_in(radius_s, fps), [](std::span<const float> window) {
    return percentile({window.begin(), window.end()}, 0.5f);
  });
}

std::vector<float> smooth_envelope(const std::vector<float>& values, float fps, float lead_s) {
  return blur(running_max(values, fps, lead_s / 2), fps, lead_s / 6);
}

template <class T>
std::vector<T> derivative(const std::vector<T>& values, float fps) {
  return tabulate(values.size(), [&](std::size_t i) {
    const std::size_t before = i > 0 ? i - 1 : i;
    const std::size_t after = std::min(i + 1, values.size() - 1);
    return (values[after] - values[before]) * (fps / std::max<float>(1, after - before));
  });
}

float percentile(std::vector<float> values, float share, float fallback) {
  if (values.empty()) return fallback;
  const auto nth = values.begin() + std::lround(share * static_cast<float>(values.size() - 1));
  std::ranges::nth_element(values, nth);
  return *nth;
}

std::vector<Run> find_runs(const std::vector<bool>& flags) {
  std::vector<Run> runs;
  for (std::size_t i = 0; i < flags.size(); ++i) {
    if (!flags[i]) continue;
    if (runs.empty() || runs.back().end != i) runs.push_back({i, i});
    ++runs.back().end;
  }
  return runs;
}

template std::vector<float> kalman_smooth(const std::vector<float>&, float, float,
                                          const std::vector<float>&);
template std::vector<Vec3> kalman_smooth(const std::vector<Vec3>&, float, float,
                                         const std::vector<float>&);
template std::vector<float> blur(const std::vector<float>&, float, float);
template std::vector<Vec3> blur(const std::vector<Vec3>&, float, float);
template std::vector<float> derivative(const std::vector<float>&, float);
template std::vector<Vec3> derivative(const std::vector<Vec3>&, float);

}  // namespace baolero
