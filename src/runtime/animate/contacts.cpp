#include "baolero/animate/contacts.hpp"

#include <algorithm>

#include "baolero/animate/ik.hpp"
#include "baolero/animate/supports.hpp"
#include "baolero/core/filter.hpp"
#include "baolero/core/viterbi.hpp"

namespace baolero {
namespace {

/// In leg lengths: a foot that is this fast, this high, or this far above the other is not planted.
constexpr float unplanted_speed = 0.45f;
constexpr float unplanted_height = 0.13f;
constexpr float unplanted_lead = 0.09f;

/// In leg lengths: a part that is this high above the floor, or this fast, bears no weight.
struct SupportLimits {
  float height, speed;
  Vec3 speed_shares;  ///< How much each axis counts. Only a hand must not slide.
};

SupportLimits support_limits(Support part) {
  if (part == Support::left_hand || part == Support::right_hand) return {0.11f, 1.3f, Vec3(1)};
  // The trunk's thickness is a rougher guess than a limb's.
  const bool trunk = part == Support::seat || part == Support::back || part == Support::head;
  return {trunk ? 0.075f : 0.055f, 1, y_axis};
}

/// Chooses the frames of contact, from a doubt for each that is over 1 where there seems to be
/// none.
template <class Doubt>
std::vector<int> choose_contacts(const Performance& performance, Doubt doubt) {
  constexpr float change_cost_s = 0.01f;
  constexpr float max_doubt = 4;
  return cheapest_path<2>(performance.frames.size(), [&](std::size_t t, int from, int to) {
    return to * (std::min(doubt(t), max_doubt) - 1) / performance.fps +
           (from != to) * change_cost_s;
  });
}

/// The floor's height, from that of the lower sole and of the lowest other part in each frame, in
/// leg lengths. Soles are the surer guide, if the body ever stands on them.
float find_floor(const std::vector<float>& soles, const std::vector<float>& others) {
  constexpr float low_share = 0.1f;
  constexpr float max_disagreement = 0.1f;
  std::vector<float> standing;
  std::vector<float> lowest;
  for (std::size_t t = 0; t < soles.size(); ++t) {
    if (soles[t] <= others[t]) standing.push_back(soles[t]);
    lowest.push_back(std::min(soles[t], others[t]));
  }
  const float by_all = percentile(lowest, low_share);
  const float by_soles = percentile(standing, low_share, by_all);
  return std::abs(by_soles - by_all) < max_disagreement ? by_soles : by_all;
}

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
  const BodyShape shape = usual_shape(proportions);
  PerSide<std::vector<Sole>> soles;
  std::vector<float> others;
  for (const PerformanceFrame& frame : frames) {
    const PosedBody body = pose_body(proportions, frame.pose);
    for (const Side side : both_sides) soles[side].push_back(sole_of(proportions, body, side));
    others.push_back(shape.lowest_m(body) / leg_m);
  }
  const auto lowest = tabulate(frames.size(), [&](std::size_t t) {
    return std::min(soles[Side::left][t].lowest(), soles[Side::right][t].lowest()) / leg_m;
  });
  const float floor = find_floor(lowest, others);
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
    const auto planted = choose_contacts(performance, [&](std::size_t t) {
      const float height = soles[side][t].lowest() / leg_m;
      const Vec3 doubts(speeds[t] / unplanted_speed,
                        std::max(height - floor, 0.f) / unplanted_height,
                        (height - lowest[t]) / unplanted_lead);
      return glm::dot(doubts, doubts);
    });
    for (std::size_t t = 0; t < frames.size(); ++t) frames[t].planted[side] = planted[t] == 1;
  }
}

void find_supports(const Proportions& proportions, Performance& performance) {
  constexpr float jitter_s = 0.025f;
  auto& frames = performance.frames;
  const float fps = performance.fps;
  const float leg_m = proportions.leg_length_m();
  auto pads = usual_shape(proportions).pads;
  std::erase_if(pads, [](const Pad& pad) { return !pad.support; });
  std::vector<std::vector<Vec3>> paths(pads.size());
  for (const PerformanceFrame& frame : frames) {
    const PosedBody body = pose_body(proportions, frame.pose);
    for (std::size_t i = 0; i < pads.size(); ++i)
      paths[i].push_back(pads[i].lowest_point(body) / leg_m);
  }
  for (const Support part : all_supports) {
    // Any pad will do, so a hand may be on its fingertips while its wrist moves.
    const SupportLimits limits = support_limits(part);
    std::vector<float> least(frames.size(), std::numeric_limits<float>::max());
    for (std::size_t i = 0; i < pads.size(); ++i) {
      if (pads[i].support != part) continue;
      const auto velocities = derivative(blur(paths[i], fps, jitter_s), fps);
      for (std::size_t t = 0; t < frames.size(); ++t) {
        const Vec2 doubts(std::max(paths[i][t].y, 0.f) / limits.height,
                          glm::length(velocities[t] * limits.speed_shares) / limits.speed);
        least[t] = std::min(least[t], glm::dot(doubts, doubts));
      }
    }
    const auto bears = choose_contacts(performance, [&](std::size_t t) { return least[t]; });
    for (std::size_t t = 0; t < frames.size(); ++t) frames[t].supported[part] = bears[t] == 1;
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

}  // namespace baolero
