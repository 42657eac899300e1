#include "baolero/animate/liven.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "baolero/animate/body_shape.hpp"
#include "baolero/core/filter.hpp"

namespace baolero {
namespace {

/// The mean speed of hands and feet about the hips, in metres a second on an ordinary adult.
std::vector<float> liveliness(const Performance& performance) {
  const Proportions adult = human_proportions();
  std::vector<float> speeds(performance.frames.size());
  for (const Bone bone : {Bone::left_hand, Bone::right_hand, Bone::left_foot, Bone::right_foot}) {
    const auto path = tabulate(speeds.size(), [&](std::size_t t) {
      const PosedBody body = pose_body(adult, performance.frames[t].pose);
      return body.positions[bone] - body.positions[Bone::hips];
    });
    const auto velocities = derivative(path, performance.fps);
    for (std::size_t t = 0; t < speeds.size(); ++t) speeds[t] += glm::length(velocities[t]) / 4;
  }
  return blur(speeds, performance.fps, 0.25f);
}

/// 1 within `half_s` of the middle, with a quick ease at either end.
float pulse(float from_middle_s, float half_s, float ease_s) {
  return ramp(half_s + ease_s, half_s, std::abs(from_middle_s));
}

/// A beam at each peak of liveliness that stands out in its few seconds.
std::vector<float> beams(const std::vector<float>& lively, float fps) {
  constexpr float least_speed_m_s = 0.5f;
  const auto peaks = running_max(lively, fps, 1.8f);
  std::vector<float> marks(lively.size());
  for (std::size_t t = 0; t < lively.size(); ++t)
    marks[t] = lively[t] == peaks[t] && lively[t] > least_speed_m_s ? 1 : 0;
  return blur(running_max(marks, fps, 0.5f), fps, 0.03f);
}

std::vector<float> surprises(const Performance& performance) {
  const auto& frames = performance.frames;
  const auto high = tabulate(frames.size(), [&](std::size_t t) {
    return is_airborne(frames[t]) && frames[t].pose.travel.y > 0.15f ? 1.f : 0.f;
  });
  return blur(running_max(high, performance.fps, 0.1f), performance.fps, 0.04f);
}

}  // namespace

/// Blinks come about every three seconds, shifted by the golden ratio so that they keep no beat.
float idle_blink(double time_s) {
  constexpr double period_s = 3;
  const double count = std::floor(time_s / period_s);
  const double middle_s = count * period_s + 0.8 + 1.6 * std::fmod(count * std::numbers::phi, 1.);
  return pulse(static_cast<float>(time_s - middle_s), 0.025f, 0.08f);
}

void liven_face(Performance& performance, std::size_t first) {
  const auto lively = liveliness(performance);
  const auto beaming = beams(lively, performance.fps);
  const auto surprised = surprises(performance);
  const auto facing = tabulate(lively.size(), [&](std::size_t t) {
    return pose_body({}, performance.frames[t].pose).rotations[Bone::head] * z_axis;
  });
  const auto turning = blur(derivative(facing, performance.fps), performance.fps, 0.1f);
  for (std::size_t t = 0; t < performance.frames.size(); ++t) {
    PerformanceFrame& frame = performance.frames[t];
    FaceWeights idle;
    idle[Face::surprised] = surprised[t];
    idle[Face::happy] = beaming[t] * (1 - surprised[t]);
    const float plain = (1 - beaming[t]) * (1 - surprised[t]);
    idle[Face::aa] = 0.7f * ramp(0.5f, 1.5f, lively[t]) * plain;
    idle[Face::blink] = idle_blink(static_cast<double>(first + t) / performance.fps) * plain;
    const float share = 1 - frame.face_driven;
    for (const Face face : all_faces)
      frame.face[face] = std::max(frame.face[face], share * idle[face]);
    frame.gaze.x += share * std::tanh(0.5f * glm::cross(facing[t], turning[t]).y);
  }
}

void breathe(Performance& performance, std::size_t first) {
  constexpr double period_s = 4;
  for (std::size_t t = 0; t < performance.frames.size(); ++t) {
    const auto breath =
        static_cast<float>(1 - std::cos(2 * pi * (first + t) / performance.fps / period_s)) / 2;
    auto& rotations = performance.frames[t].pose.rotations;
    const auto pass = [&](Bone from, Bone to, Quat turn) {
      rotations[from] *= turn;
      rotations[to] = glm::inverse(turn) * rotations[to];
    };
    pass(Bone::upper_chest, Bone::neck, glm::angleAxis(-1.5f * degree * breath, x_axis));
    for (const Side side : both_sides)
      pass(shoulder(side), arm(side).upper,
           glm::angleAxis(outward(side) * 2 * degree * breath, z_axis));
  }
}

void bend_finger(HumanPose& pose, Side side, int finger, FingerBend bend) {
  const Vec3 curl_axis = finger == 0 ? glm::normalize(Vec3(0.35f, 1, -0.35f)) : -z_axis;
  const Vec3 knuckle_axis = finger == 0 ? glm::normalize(Vec3(1, 0, -1)) : -z_axis;
  const std::array parts{
      glm::angleAxis(-bend.spread, y_axis) * glm::angleAxis(bend.knuckle, knuckle_axis),
      glm::angleAxis(0.58f * bend.curl, curl_axis), glm::angleAxis(0.42f * bend.curl, curl_axis)};
  for (const int part : {0, 1, 2})
    pose.rotations[finger_bone(side, finger, part)] = for_side(side, parts[part]);
}

void relax_fingers(HumanPose& pose, Side side) {
  bend_finger(pose, side, 0, {-10 * degree, 12 * degree, 15 * degree});
  for (int finger = 1; finger < 5; ++finger)
    bend_finger(
        pose, side, finger,
        {(2.2f - finger) * 3 * degree, (6 + 4 * finger) * degree, (18 + 6 * finger) * degree});
}

}  // namespace baolero
