#include "baolero/rig/performance.hpp"

#include <algorithm>
#include <cassert>
#include <cmath>

#include "baolero/core/filter.hpp"

namespace baolero {

PerformanceFrame blend(const PerformanceFrame& from, const PerformanceFrame& to, float share) {
  const float meet = std::lerp(from.hands_meet, to.hands_meet, share);
  return {
      .pose = blend(from.pose, to.pose, share),
      .planted = share < 0.5f ? from.planted : to.planted,
      .supported = share < 0.5f ? from.supported : to.supported,
      .face = blend(from.face, to.face, share),
      .gaze = blend(from.gaze, to.gaze, share),
      .face_driven = std::lerp(from.face_driven, to.face_driven, share),
      .hands_meet = meet,
      .hand_gap = blend(from.hand_gap, to.hand_gap, meet > 0 ? share * to.hands_meet / meet : 0),
      .accent = std::lerp(from.accent, to.accent, share)};
}

Vec2 gaze_towards(Vec3 direction) {
  return {std::atan2(direction.x, direction.z),
          std::atan2(direction.y, std::hypot(direction.x, direction.z))};
}

PerformanceFrame sample(const Performance& performance, double time_s) {
  const auto& frames = performance.frames;
  assert(!frames.empty());
  const double place = std::clamp<double>(time_s * performance.fps, 0, frames.size() - 1);
  const auto index = static_cast<std::size_t>(place);
  const auto share = static_cast<float>(place - static_cast<double>(index));
  return blend(frames[index], frames[std::min(index + 1, frames.size() - 1)], share);
}

Performance resample(const Performance& performance, double fps, double start_s) {
  const long count = std::max(1L, std::lround((performance.duration_s() - start_s) * fps));
  return {static_cast<float>(fps),
          tabulate(count,
                   [&](std::size_t t) {
                     return sample(performance, start_s + static_cast<double>(t) / fps);
                   }),
          performance.clean};
}

Performance trim(const Performance& performance, double start_s, double end_s) {
  const auto& frames = performance.frames;
  assert(!frames.empty());
  const auto count = static_cast<double>(frames.size());
  const double begin = std::clamp(std::round(start_s * performance.fps), 0., count - 1);
  const double end = std::clamp(std::round(end_s * performance.fps), begin + 1, count);
  return {performance.fps,
          {frames.begin() + std::lround(begin), frames.begin() + std::lround(end)},
          performance.clean};
}

PerformanceFrame mirror(PerformanceFrame frame) {
  frame.pose = mirror(frame.pose);
  frame.gaze.x *= -1;
  frame.hand_gap *= Vec3(1, -1, -1);
  std::swap(frame.planted[Side::left], frame.planted[Side::right]);
  std::swap(frame.supported[Support::left_hand], frame.supported[Support::right_hand]);
  std::swap(frame.supported[Support::left_elbow], frame.supported[Support::right_elbow]);
  std::swap(frame.supported[Support::left_knee], frame.supported[Support::right_knee]);
  std::swap(frame.face[Face::blink_left], frame.face[Face::blink_right]);
  std::swap(frame.face[Face::look_left], frame.face[Face::look_right]);
  return frame;
}

Performance mirror(Performance performance) {
  for (PerformanceFrame& frame : performance.frames) frame = mirror(frame);
  return performance;
}

}  // namespace baolero
