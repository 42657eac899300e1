#include "floor_solver.hpp"

#include <algorithm>

#include "baolero/core/filter.hpp"
#include "contact_step.hpp"

/// Two steps take turns: each frame is moved towards its contacts, and the corrections are blurred
/// over time. The blur narrows from round to round, so what is left is smooth and nearly exact.
namespace baolero {
namespace {

constexpr std::array round_blurs_s{0.1f,  0.1f,  0.08f,  0.06f, 0.05f,
                                   0.04f, 0.03f, 0.025f, 0.02f, 0.015f};
/// How long before and after it bears weight a hand or foot starts to keep its rotation.
constexpr float hold_lead_s = 0.3f;
constexpr float last_lift_lead_s = 0.12f;

std::vector<HeldEnds> find_held_ends(const FloorPassage& passage) {
  std::vector<HeldEnds> held(passage.frames.size());
  const auto ease = [&](Bone end, auto bears) {
    const auto shares = smooth_envelope(
        tabulate(held.size(), [&](std::size_t t) { return bears(passage.frames[t]) ? 1.f : 0.f; }),
        passage.fps, hold_lead_s);
    for (std::size_t t = 0; t < held.size(); ++t) held[t][end] = shares[t];
  };
  for (const Side side : both_sides) {
    ease(arm(side).end, [&](const auto& frame) { return frame.supported[hand_support(side)]; });
    ease(leg(side).end, [&](const auto& frame) { return frame.planted[side]; });
  }
  return held;
}

void blur_corrections(std::vector<Correction>& corrections, const FloorPassage& passage,
                      float sigma_s) {
  for (std::size_t j = 0; j < corrections[0].size(); ++j) {
    const auto smooth =
        blur(tabulate(corrections.size(), [&](std::size_t t) { return corrections[t][j]; }),
             passage.fps, sigma_s);
    for (std::size_t t = 0; t < smooth.size(); ++t)
      corrections[t][j] = smooth[t] * passage.shares[t];
  }
}

/// The blur leaves a quick roll a little under the floor. Hands and feet are left to their limbs.
void lift_clear(const Proportions& proportions, const BodyShape& shape,
                const FloorPassage& passage) {
  const auto depths_m = tabulate(passage.frames.size(), [&](std::size_t t) {
    auto heights_m = shape.heights_m(pose_body(proportions, passage.frames[t].pose));
    for (const Side side : both_sides) heights_m[hand_support(side)] = 0;
    return -std::ranges::min(heights_m.values);
  });
  const auto lifts_m = smooth_envelope(depths_m, passage.fps, last_lift_lead_s);
  for (std::size_t t = 0; t < lifts_m.size(); ++t)
    passage.frames[t].pose.travel.y += passage.shares[t] * lifts_m[t] / proportions.leg_length_m();
}

}  // namespace

void rest_on_floor(const Proportions& proportions, const BodyShape& shape,
                   const FloorPassage& passage, std::span<const LimbPin> pins) {
  const auto frames = passage.frames;
  const auto held = find_held_ends(passage);
  ContactStep step(proportions, shape);
  std::vector<Correction> corrections(frames.size(), Correction{});
  std::vector<JointSpot> spots;
  for (const float sigma_s : round_blurs_s) {
    for (std::size_t t = 0; t < frames.size(); ++t) {
      spots.clear();
      for (const LimbPin& pin : pins)
        if (const auto& spot = pin.spots[t]) spots.push_back({pin.limb.end, *spot});
      step.improve(frames[t], held[t], spots, corrections[t]);
    }
    blur_corrections(corrections, passage, sigma_s);
  }
  for (std::size_t t = 0; t < frames.size(); ++t)
    frames[t].pose = corrected(frames[t].pose, corrections[t], held[t]);
  lift_clear(proportions, shape, passage);
}

}  // namespace baolero
