#include <cmath>

#include "baolero/core/viterbi.hpp"
#include "steps.hpp"

/// The floor is wherever the body's lowest point is, except in a jump. That holds with a camera
/// that moves or zooms, where a fixed plane would not. Lengths are in leg lengths.
namespace baolero::capture {
namespace {

constexpr float longest_jump_s = 1.1f;
constexpr float smallest_jump = 0.06f;
/// A foot above its fellow by this much, or moving at this speed, is not planted.
constexpr float lifted_height = 0.22f;
constexpr float moving_speed = 0.6f;

/// Heights from the hips.
struct Underside {
  PerSide<float> soles;
  float lowest;
};

Underside underside_of(const Proportions& proportions, const HumanPose& pose) {
  const PosedBody body = pose_body(proportions, pose);
  const auto height = [&](float y) {
    return (y - body.positions[Bone::hips].y) / proportions.leg_length_m();
  };
  Underside result{.lowest = std::min(-0.14f, height(body.positions[Bone::head].y) - 0.14f)};
  for (const Side side : both_sides) {
    result.soles[side] = height(sole_of(proportions, body, side).lowest());
    // A hand bears the body only when it is well below the feet; near them it is more likely noise.
    result.lowest = std::min({result.lowest, result.soles[side],
                              height(body.positions[leg(side).lower].y) - 0.06f,
                              height(body.positions[arm(side).end].y) + 0.1f});
  }
  return result;
}

/// Whether the hips rise and fall fast enough for flight. A step back, or a slow tilt of the
/// camera, lifts the feet in the picture too.
bool is_ballistic(const std::vector<float>& hips, Run run, float fps, float leg_m) {
  const std::size_t first = run.begin > 0 ? run.begin - 1 : 0;
  const std::size_t last = std::min(run.end, hips.size() - 1);
  const auto frames = static_cast<float>(std::max<std::size_t>(last - first, 1));
  float rise = 0;
  for (std::size_t t = first; t <= last; ++t)
    rise = std::max(rise, hips[t] - std::lerp(hips[first], hips[last], (t - first) / frames));
  const float free_fall = gravity_m_s2 * std::pow(frames / fps, 2.f) / 8 / leg_m;
  return rise > std::max(0.025f, 0.4f * free_fall);
}

/// How far the whole body is above the floor in each frame.
std::vector<float> find_flight(const Observed& seen, const std::vector<float>& hips, float leg_m) {
  const auto feet = tabulate(seen.size(), [&](std::size_t t) {
    float lowest = 0;
    for (const Mark mark : all_marks)
      if (mark >= Mark::left_ankle) lowest = std::min(lowest, seen.points[mark][t].y);
    return hips[t] + lowest / leg_m;
  });
  const auto floor =
      running_max(running_min(feet, seen.fps, longest_jump_s / 2), seen.fps, longest_jump_s / 2);
  const auto lifts = tabulate(seen.size(), [&](std::size_t t) { return feet[t] - floor[t]; });
  const auto peaks = running_max(lifts, seen.fps, 0.3f);
  const auto raised = tabulate(seen.size(), [&](std::size_t t) {
    return peaks[t] > smallest_jump && lifts[t] > std::max(0.03f, 0.2f * peaks[t]) &&
           std::min(seen.seen[Mark::left_ankle][t], seen.seen[Mark::right_ankle][t]) > 0.9f;
  });

  std::vector<float> flight(seen.size());
  for (const Run run : find_runs(raised)) {
    if (run.size() < 0.09f * seen.fps || !is_ballistic(hips, run, seen.fps, leg_m)) continue;
    const float before = run.begin > 0 ? lifts[run.begin - 1] : 0;
    const float after = run.end < lifts.size() ? lifts[run.end] : 0;
    for (std::size_t t = run.begin; t < run.end; ++t)
      flight[t] = std::max(lifts[t] - std::min(before, after), 0.01f);
  }
  return flight;
}

/// Positive where a foot looks planted, negative where it does not.
PerSide<float> contact_evidence(const Observed& seen, const Underside& under, float leg_m,
                                std::size_t t) {
  PerSide<float> evidence;
  for (const Side side : both_sides) {
    const Vec3 velocity = seen.foot_velocity[side][t];
    // Two feet that move as one are still, and the camera is moving.
    const float speed =
        std::min(glm::length(velocity),
                 1.5f * glm::distance(velocity, seen.foot_velocity[opposite(side)][t]));
    const float moving =
        seen.seen[on_side(side, Mark::left_ankle)][t] * speed / leg_m / moving_speed;
    const float lifted = (under.soles[side] - under.lowest) / lifted_height;
    evidence[side] = 1 - std::min(moving, 2.5f) - 3 * std::log1p(0.4f * lifted * lifted);
  }
  return evidence;
}

void find_contacts(const Observed& seen, const std::vector<Underside>& undersides,
                   const std::vector<float>& flight, float leg_m, Performance& performance) {
  constexpr float change_cost_s = 0.012f;
  constexpr float impossible = 1e3f;
  const auto stands_on = [](int state, Side side) {
    return (state & (side == Side::left ? 1 : 2)) != 0;
  };
  const auto states = cheapest_path<4>(seen.size(), [&](std::size_t t, int from, int to) {
    const Underside& under = undersides[t];
    const bool on_feet =
        flight[t] == 0 && std::ranges::min(under.soles.values) < under.lowest + lifted_height;
    float cost = on_feet == (to != 0) ? 0 : impossible;
    const auto evidence = contact_evidence(seen, under, leg_m, t);
    for (const Side side : both_sides) {
      if (stands_on(to, side)) cost -= evidence[side] / seen.fps;
      if (stands_on(to, side) != stands_on(from, side)) cost += change_cost_s;
    }
    return cost;
  });
  for (std::size_t t = 0; t < seen.size(); ++t)
    for (const Side side : both_sides)
      performance.frames[t].planted[side] = stands_on(states[t], side);
}

/// With the feet out of view, a dip of the hips in the picture is a bend of the knees.
std::vector<float> hidden_dips(const Observed& seen, const std::vector<float>& hips) {
  constexpr float deepest = 0.16f;
  const auto tops = running_min(running_max(hips, seen.fps, 0.6f), seen.fps, 0.6f);
  return blur(tabulate(seen.size(),
                       [&](std::size_t t) {
                         return (1 - seen.either_seen(Mark::left_ankle, t)) * deepest *
                                std::tanh((tops[t] - hips[t]) / deepest);
                       }),
              seen.fps, 0.04f);
}

}  // namespace

void find_footing(const Observed& seen, const Proportions& proportions, Performance& performance) {
  auto& frames = performance.frames;
  const float leg_m = proportions.leg_length_m();
  const auto undersides = tabulate(
      frames.size(), [&](std::size_t t) { return underside_of(proportions, frames[t].pose); });
  const auto hips =
      tabulate(frames.size(), [&](std::size_t t) { return seen.hips_path[t].y / leg_m; });
  const auto flight = find_flight(seen, hips, leg_m);
  find_contacts(seen, undersides, flight, leg_m, performance);

  const auto dips = hidden_dips(seen, hips);
  const auto heights = kalman_smooth(tabulate(frames.size(),
                                              [&](std::size_t t) {
                                                return flight[t] - undersides[t].lowest - dips[t] -
                                                       proportions.rest[Bone::hips].y / leg_m;
                                              }),
                                     seen.fps, 6);
  for (std::size_t t = 0; t < frames.size(); ++t) frames[t].pose.travel.y = heights[t];
}

}  // namespace baolero::capture
