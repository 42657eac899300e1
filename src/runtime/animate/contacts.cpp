#include "baolero/animate/contacts.hpp"

#include <algorithm>

#include "baolero/animate/ik.hpp"
#include "baolero/core/filter.hpp"
#include "baolero/core/viterbi.hpp"

namespace baolero {
namespace {

/// In leg lengths: a foot that is this fast, this high, or this far above the other is not planted.
constexpr float unplanted_speed = 0.45f;
constexpr float unplanted_height = 0.13f;
constexpr float unplanted_lead = 0.09f;

/// From the wrist to the middle of the palm.
Vec3 to_palm(const Proportions& proportions, const PosedBody& body, Side side) {
  return body.rotations[arm(side).end] * proportions.offset(arm(side).end) * 0.3f;
}

Vec3 palm_of(const Proportions& proportions, const PosedBody& body, Side side) {
  return body.positions[arm(side).end] + to_palm(proportions, body, side);
}

}  // namespace

void find_foot_contacts(const Proportions& proportions, Performance& performance) {
  auto& frames = performance.frames;
  const float leg_m = proportions.leg_length_m();
  PerSide<std::vector<Sole>> soles;
  for (const PerformanceFrame& frame : frames) {
    const PosedBody body = pose_body(proportions, frame.pose);
    for (const Side side : both_sides) soles[side].push_back(sole_of(proportions, body, side));
  }
  const auto lowest = tabulate(frames.size(), [&](std::size_t t) {
    return std::min(soles[Side::left][t].lowest(), soles[Side::right][t].lowest()) / leg_m;
  });
  const float floor = percentile(lowest, 0.1f);
  for (PerformanceFrame& frame : frames) frame.pose.travel.y -= floor;

  for (const Side side : both_sides) {
    std::vector<float> speeds(frames.size(), std::numeric_limits<float>::max());
    for (const auto part : {&Sole::heel, &Sole::ball, &Sole::tip}) {
      const auto path =
          tabulate(frames.size(), [&](std::size_t t) { return soles[side][t].*part / leg_m; });
      const auto velocities = derivative(blur(path, performance.fps, 0.012f), performance.fps);
      for (std::size_t t = 0; t < frames.size(); ++t)
        speeds[t] = std::min(speeds[t], glm::length(velocities[t] * Vec3(1, 0.5f, 1)));
    }
    const auto planted = cheapest_path<2>(frames.size(), [&](std::size_t t, int from, int to) {
      constexpr float change_cost_s = 0.01f;
      const float height = soles[side][t].lowest() / leg_m;
      const Vec3 doubts(speeds[t] / unplanted_speed,
                        std::max(height - floor, 0.f) / unplanted_height,
                        (height - lowest[t]) / unplanted_lead);
      return to * (std::min(glm::dot(doubts, doubts), 4.f) - 1) / performance.fps +
             (from != to) * change_cost_s;
    });
    for (std::size_t t = 0; t < frames.size(); ++t) frames[t].planted[side] = planted[t] == 1;
  }
}

void find_hand_contacts(const Proportions& proportions, Performance& performance) {
  const float arm_m = std::max(proportions.length_m(arm(Side::left)), 1e-6f);
  for (PerformanceFrame& frame : performance.frames) {
    const PosedBody body = pose_body(proportions, frame.pose);
    const Vec3 gap =
        glm::conjugate(body.rotations[Bone::upper_chest]) *
        (palm_of(proportions, body, Side::left) - palm_of(proportions, body, Side::right)) / arm_m;
    frame.hands_meet = ramp(0.7f, 0.25f, glm::length(gap));
    frame.hand_gap = frame.hands_meet > 0 ? gap : Vec3(0);
  }
}

void keep_hands_together(const Proportions& proportions, PerformanceFrame& frame) {
  if (frame.hands_meet <= 0) return;
  const auto gap_of = [&](const PosedBody& body) {
    return palm_of(proportions, body, Side::left) - palm_of(proportions, body, Side::right);
  };
  PosedBody body = pose_body(proportions, frame.pose);
  const Vec3 wanted = blend(
      gap_of(body),
      body.rotations[Bone::upper_chest] * frame.hand_gap * proportions.length_m(arm(Side::left)),
      frame.hands_meet);
  // Each hand goes half of the way. If one cannot, the next round shares out what is left.
  for (int round = 0; round < 6 && glm::distance(wanted, gap_of(body)) > 1e-4f; ++round) {
    for (const Side side : both_sides)
      reach(proportions, frame.pose, arm(side), elbow_axis(side),
            body.positions[arm(side).end] + (wanted - gap_of(body)) * (outward(side) / 2));
    body = pose_body(proportions, frame.pose);
  }
}

void keep_above_floor(const Proportions& proportions, float height_m, Performance& performance) {
  auto& frames = performance.frames;
  const float leg_m = proportions.leg_length_m();
  const float skull_m = std::max(height_m - proportions.rest[Bone::head].y, 0.f) / 2;
  const auto depths = tabulate(frames.size(), [&](std::size_t t) {
    const PosedBody body = pose_body(proportions, frames[t].pose);
    const auto& at = body.positions;
    float lowest_m = at[Bone::head].y + ((body.rotations[Bone::head] * y_axis).y - 0.85f) * skull_m;
    for (const Bone bone : {Bone::hips, Bone::chest})
      lowest_m = std::min(lowest_m, at[bone].y - 0.1f * leg_m);
    for (const Bone bone :
         {Bone::left_lower_leg, Bone::right_lower_leg, Bone::left_upper_arm, Bone::right_upper_arm})
      lowest_m = std::min(lowest_m, at[bone].y - 0.04f * leg_m);
    return std::max(-lowest_m / leg_m, 0.f);
  });
  const auto lifts = smooth_envelope(depths, performance.fps, 0.2f);
  for (std::size_t t = 0; t < frames.size(); ++t) {
    HumanPose& pose = frames[t].pose;
    pose.travel.y += lifts[t];
    const PosedBody body = pose_body(proportions, pose);
    for (const Side side : both_sides) {
      const Vec3 wrist = body.positions[arm(side).end];
      const float depth_m = 0.02f * leg_m - std::min(wrist.y, palm_of(proportions, body, side).y);
      if (depth_m > 0)
        reach(proportions, pose, arm(side), elbow_axis(side), wrist + y_axis * depth_m);
    }
  }
}

}  // namespace baolero
