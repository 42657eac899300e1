#include "baolero/animate/footwork.hpp"

#include <algorithm>
#include <cmath>

#include "baolero/animate/ik.hpp"
#include "floor_feet.hpp"
#include "stances.hpp"

namespace baolero {
namespace {

// Lengths are in leg lengths.
constexpr float step_height = 0.12f;
/// A leg that lies on the floor only skims it as it moves.
constexpr float skim_height = 0.035f;
constexpr float full_step_speed = 0.6f;
constexpr float lift_speed = 2.f;
constexpr float max_foot_acceleration = 190;
constexpr float max_hip_drop = 0.3f;
/// Short of straight, where the knee's angle is too sensitive to the ankle's place.
constexpr float max_reach = 0.995f;

/// Where a foot is in each frame: its ball in leg lengths, and its rotation in the world.
struct FootPath {
  std::vector<Vec3> balls;
  std::vector<Quat> rotations;
  /// 1 in floor work, where the foot may be at any angle. It eases to 0 around that.
  std::vector<float> floor_work;
  /// Likewise where the leg lies on the floor, as in kneeling, sitting and lying.
  std::vector<float> lying;
};

template <class Test>
std::vector<float> ease_around(const Performance& performance, Test test) {
  constexpr float lead_s = 0.4f;
  const auto flags = tabulate(performance.frames.size(), [&](std::size_t t) {
    return test(performance.frames[t]) ? 1.f : 0.f;
  });
  return std::ranges::contains(flags, 1.f) ? smooth_envelope(flags, performance.fps, lead_s)
                                           : flags;
}

FootPath free_path(const Proportions& proportions, const Performance& performance, Side side) {
  FootPath path;
  path.floor_work = ease_around(performance, is_floor_work);
  path.lying = ease_around(performance, [&](const PerformanceFrame& frame) {
    return frame.supported[knee_support(side)] || frame.supported[Support::seat] ||
           frame.supported[Support::back];
  });
  for (const PerformanceFrame& frame : performance.frames) {
    const PosedBody body = pose_body(proportions, frame.pose);
    path.balls.push_back(sole_of(proportions, body, side).ball / proportions.leg_length_m());
    path.rotations.push_back(body.rotations[leg(side).end]);
  }
  return path;
}

float heel_lift_of(Quat rotation) {
  const Quat tilt = glm::angleAxis(-heading_of(rotation), y_axis) * rotation;
  return angle_about(x_axis, z_axis, tilt * z_axis);
}

/// 1 for a foot that lies on its side or top in floor work.
float overturned(const FootPath& path, std::size_t t) {
  if (path.floor_work[t] <= 0) return 0;
  const Vec3 up = glm::conjugate(path.rotations[t]) * y_axis;
  return path.floor_work[t] *
         std::max(ramp(0.6f, 0.9f, std::abs(up.x)), ramp(-0.35f, -0.75f, up.y));
}

/// The toes stay level until the foot is well clear, so that their tip does not scrape.
Quat toe_bend(const FootPath& path, std::size_t t) {
  const float near_floor =
      ramp(3 * step_height, step_height, path.balls[t].y) * (1 - overturned(path, t));
  return glm::angleAxis(-near_floor * std::clamp(heel_lift_of(path.rotations[t]), 0.f, 70 * degree),
                        x_axis);
}

/// From the ball to the ankle. The ball is under the toes' joint, and turns with the toes.
Vec3 to_ankle(const Proportions& proportions, const FootPath& path, Side side, std::size_t t) {
  return path.rotations[t] *
         (toe_bend(path, t) * y_axis * proportions.rest[toes(side)].y -
          proportions.offset(toes(side))) /
         proportions.leg_length_m();
}

Vec3 to_heel(const Proportions& proportions, const FootPath& path, std::size_t t) {
  return to_ankle(proportions, path, Side::left, t) -
         path.rotations[t] * Vec3(0, proportions.rest[Bone::left_foot].y, proportions.heel_m) /
             proportions.leg_length_m();
}

/// Of the foot's lowest part. That is its top, for a body that lies on its front.
float sole_height(const Proportions& proportions, const FootPath& path, std::size_t t) {
  const Mat3 toes_axes =
      glm::mat3_cast(path.rotations[t] * toe_bend(path, t)) / proportions.leg_length_m();
  const float ankle_radius =
      path.floor_work[t] * ankle_radius_m(proportions) / proportions.leg_length_m();
  return path.balls[t].y + std::min({0.f, to_heel(proportions, path, t).y,
                                     to_ankle(proportions, path, Side::left, t).y - ankle_radius,
                                     toes_axes[1].y * proportions.rest[Bone::left_toes].y,
                                     toes_axes[2].y * proportions.toe_m});
}

void hold_stance(const Proportions& proportions, FootPath& path, const StancePhase& stance) {
  Vec3 left(0);
  for (std::size_t t = stance.frames.begin; t < stance.frames.end; ++t)
    left += path.rotations[t] * x_axis;
  const float heading = angle_about(y_axis, x_axis, left);
  for (std::size_t t = stance.frames.begin; t < stance.frames.end; ++t) {
    const Quat free = path.rotations[t];
    const float pivot = take_up_slack(wrap_angle(heading_of(free) - heading), 15 * degree);
    const float lift = std::clamp(take_up_slack(heel_lift_of(free), 12 * degree), 0.f, 60 * degree);
    path.balls[t] = stance.spot;
    path.rotations[t] = glm::angleAxis(heading + pivot, y_axis) * glm::angleAxis(lift, x_axis);
    if (path.floor_work[t] <= 0) continue;
    const float tipped = ramp(25 * degree, 50 * degree, angle_between(y_axis, free * y_axis));
    path.rotations[t] = blend(path.rotations[t], free, path.floor_work[t] * tipped);
    path.balls[t].y -= path.floor_work[t] * sole_height(proportions, path, t);
  }
}

/// Carries the corrections of the stances on either side across a swing, so that nothing jumps.
void bridge_swing(FootPath& path, const FootPath& free, Run swing, float fps) {
  constexpr float longest_fade_s = 0.4f;
  const float fade = std::min(static_cast<float>(swing.size() + 1), longest_fade_s * fps);
  const auto carry = [&](std::size_t from, std::size_t t) {
    const float share = ramp(fade, 0, std::abs(static_cast<float>(t) - static_cast<float>(from)));
    const Quat turn = path.rotations[from] * glm::inverse(free.rotations[from]);
    path.balls[t] += share * (path.balls[from] - free.balls[from]);
    path.rotations[t] = scale_rotation(turn, share) * path.rotations[t];
  };
  for (std::size_t t = swing.begin; t < swing.end; ++t) {
    if (swing.begin > 0) carry(swing.begin - 1, t);
    if (swing.end < path.balls.size()) carry(swing.end, t);
  }
}

/// A foot starts from rest and comes to rest, however fast its free path runs there.
void ease_swing(FootPath& path, Run swing, float fps) {
  const auto tether = [&](std::size_t to, std::size_t t) {
    const float apart_s = (static_cast<float>(t) - static_cast<float>(to)) / fps;
    const float reach = max_foot_acceleration * apart_s * apart_s / 2;
    const Vec3 away = path.balls[t] - path.balls[to];
    if (glm::length(away) > reach) path.balls[t] = path.balls[to] + glm::normalize(away) * reach;
  };
  for (std::size_t t = swing.begin; t < swing.end; ++t) {
    if (swing.begin > 0) tether(swing.begin - 1, t);
    if (swing.end < path.balls.size()) tether(swing.end, t);
  }
}

/// For each frame of a swing, from 0 where the foot is still to 1 where it moves as in a full step.
std::vector<float> swing_paces(const FootPath& path, Run swing, float fps) {
  const std::size_t last = path.balls.size() - 1;
  const auto speeds = tabulate(swing.size(), [&](std::size_t i) {
    const std::size_t t = swing.begin + i;
    const auto to = [&](std::size_t u) {
      return glm::length(flatten(path.balls[u] - path.balls[t]));
    };
    return fps * std::max(to(t > 0 ? t - 1 : t), to(std::min(t + 1, last)));
  });
  auto paces = smooth_envelope(speeds, fps, 0.2f);
  for (float& pace : paces) pace = std::min(1.f, pace / full_step_speed);
  return paces;
}

/// Lifts a swinging foot in proportion to its speed, so that it steps and never drags.
void clear_floor(const Proportions& proportions, FootPath& path, Run swing, float fps) {
  const std::size_t last = path.balls.size() - 1;
  const auto paces = swing_paces(path, swing, fps);
  for (std::size_t t = swing.begin; t < swing.end; ++t) {
    float lift = std::lerp(step_height, skim_height, path.lying[t]) * paces[t - swing.begin];
    if (swing.begin > 0) lift = std::min(lift, lift_speed * (t - swing.begin + 1) / fps);
    if (swing.end <= last) lift = std::min(lift, lift_speed * (swing.end - t) / fps);
    path.balls[t].y =
        std::max(path.balls[t].y, lift + std::max(-to_heel(proportions, path, t).y, 0.f));
  }
}

FootPath lock_path(const Proportions& proportions, Performance& performance, Side side) {
  auto& frames = performance.frames;
  const FootPath free = free_path(proportions, performance, side);
  for (std::size_t t = 0; t < frames.size(); ++t)
    if (free.balls[t].y > max_hip_drop)
      frames[t].planted[side] = false;  // Out of this body's reach.
  const auto planted = [&](Side foot) {
    return tabulate(frames.size(), [&](std::size_t t) { return frames[t].planted[foot]; });
  };
  FootPath path = free;
  std::vector<bool> swinging(frames.size(), true);
  for (const StancePhase& stance :
       plan_stances(free.balls, planted(side), planted(opposite(side)), performance.fps)) {
    hold_stance(proportions, path, stance);
    std::fill_n(swinging.begin() + stance.frames.begin, stance.frames.size(), false);
  }
  for (const Run swing : find_runs(swinging)) {
    bridge_swing(path, free, swing, performance.fps);
    ease_swing(path, swing, performance.fps);
    clear_floor(proportions, path, swing, performance.fps);
  }
  for (std::size_t t = 0; t < frames.size(); ++t) frames[t].planted[side] = !swinging[t];
  return path;
}

/// Takes the slip out of whichever end of the sole bears the weight, so the foot still rolls from
/// heel to toe and pivots as it did.
void pin_stance(const Proportions& proportions, FootPath& path, const FootPath& free, Run stance,
                float fps) {
  constexpr float level = 0.02f;
  constexpr float max_drift = 0.1f;
  constexpr float creep_per_s = 0.1f;
  std::vector<Vec3> fixes{Vec3(0)};
  Vec3 mean(0);
  for (std::size_t t = stance.begin + 1; t < stance.end; ++t) {
    const Vec3 heel = to_heel(proportions, free, t);
    const Vec3 ball_slip = flatten(free.balls[t] - free.balls[t - 1]);
    const Vec3 heel_slip = ball_slip + flatten(heel - to_heel(proportions, free, t - 1));
    const bool on_heel =
        heel.y < -level || (heel.y < level && glm::length(heel_slip) < glm::length(ball_slip) / 2);
    Vec3 fix = fixes.back() - (on_heel ? heel_slip : ball_slip);
    // A long stance on a slow slide gives way a little, or the leg would be left behind.
    if (glm::length(fix) > max_drift) fix -= glm::normalize(fix) * (creep_per_s / fps);
    fixes.push_back(fix);
    mean += fix / static_cast<float>(stance.size());
  }
  for (std::size_t t = stance.begin; t < stance.end; ++t)
    path.balls[t] += fixes[t - stance.begin] - mean - y_axis * sole_height(proportions, free, t);
}

FootPath copy_path(const Proportions& proportions, Performance& performance, Side side,
                   float clearance) {
  auto& frames = performance.frames;
  const float fps = performance.fps;
  const FootPath free = free_path(proportions, performance, side);
  for (std::size_t t = 0; t < frames.size(); ++t)
    if (sole_height(proportions, free, t) > max_hip_drop) frames[t].planted[side] = false;
  const auto when = [&](auto test) {
    return tabulate(frames.size(), [&](std::size_t t) { return test(frames[t].planted); });
  };
  FootPath path = free;
  for (const Run stance : find_runs(when([&](auto planted) { return planted[side]; })))
    pin_stance(proportions, path, free, stance, fps);

  // With no foot planted for long, this is a walk on the spot, whose feet slide along the floor.
  const auto stepping =
      blur(running_max(when([](auto planted) { return planted == PerSide<bool>{} ? 0.f : 1.f; }),
                       fps, 0.4f),
           fps, 0.05f);
  for (const Run swing : find_runs(when([&](auto planted) { return !planted[side]; }))) {
    bridge_swing(path, free, swing, fps);
    const auto paces = swing_paces(path, swing, fps);
    for (std::size_t t = swing.begin; t < swing.end; ++t) {
      const float from_stance_s =
          std::min(swing.begin > 0 ? t - swing.begin + 1 : frames.size(),
                   swing.end < frames.size() ? swing.end - t : frames.size()) /
          fps;
      const float moving = std::lerp(std::max(stepping[t], path.floor_work[t]),
                                     paces[t - swing.begin], path.lying[t]);
      const float least = clearance * moving * std::min(from_stance_s * 30, 1.f);
      path.balls[t].y += std::max(least - sole_height(proportions, path, t), 0.f);
    }
  }
  return path;
}

Vec3 ankle_at(const Proportions& proportions, const FootPath& path, Side side, std::size_t t) {
  return (path.balls[t] + to_ankle(proportions, path, side, t)) * proportions.leg_length_m();
}

void lower_hips_into_reach(const Proportions& proportions, Performance& performance,
                           const PerSide<FootPath>& paths) {
  auto& frames = performance.frames;
  const auto needed = tabulate(frames.size(), [&](std::size_t t) {
    const PosedBody body = pose_body(proportions, frames[t].pose);
    float drop = 0;
    for (const Side side : both_sides) {
      if (!frames[t].planted[side]) continue;
      const Vec3 span =
          (body.positions[leg(side).upper] - ankle_at(proportions, paths[side], side, t)) /
          proportions.leg_length_m();
      const float room = max_reach * max_reach - span.x * span.x - span.z * span.z;
      drop = std::max(drop, span.y - std::sqrt(std::max(room, 0.f)));
    }
    return std::min(drop, max_hip_drop) * (1 - paths[Side::left].floor_work[t]);
  });
  const auto drops = smooth_envelope(needed, performance.fps, 0.3f);
  for (std::size_t t = 0; t < frames.size(); ++t) frames[t].pose.travel.y -= drops[t];
}

/// Returns where the ankle should be.
Vec3 place_foot(const Proportions& proportions, HumanPose& pose, const FootPath& path, Side side,
                std::size_t t) {
  const Limb limb = leg(side);
  const Vec3 ankle = ankle_at(proportions, path, side, t);
  Vec3 goal = ankle;
  // A leg that lies straight would buckle if its foot came nearer, so the whole body must shift.
  if (path.lying[t] > 0)
    goal += path.lying[t] * flatten(pose_body(proportions, pose).positions[limb.end] - ankle);
  reach(proportions, pose, limb, knee_axis, goal);
  const Quat shin =
      pose.rotations[Bone::hips] * pose.rotations[limb.upper] * pose.rotations[limb.lower];
  pose.rotations[limb.end] = glm::normalize(glm::inverse(shin) * path.rotations[t]);
  pose.rotations[toes(side)] = toe_bend(path, t);
  return ankle;
}

AnklePaths follow_paths(const Proportions& proportions, Performance& performance,
                        const PerSide<FootPath>& paths) {
  lower_hips_into_reach(proportions, performance, paths);
  AnklePaths ankles;
  for (std::size_t t = 0; t < performance.frames.size(); ++t)
    for (const Side side : both_sides)
      ankles[side].push_back(
          place_foot(proportions, performance.frames[t].pose, paths[side], side, t));
  return ankles;
}

}  // namespace

void stand_on_floor(const Proportions& proportions, const BodyShape& shape,
                    Performance& performance) {
  auto& frames = performance.frames;
  std::vector<float> heights(frames.size());
  std::vector<float> grounded(frames.size());
  for (std::size_t t = 0; t < frames.size(); ++t) {
    const PosedBody body = pose_body(proportions, frames[t].pose);
    const auto rest_on = [&](float height_m) {
      const float height = height_m / proportions.leg_length_m();
      heights[t] = grounded[t] > 0 ? std::min(heights[t], height) : height;
      grounded[t] = 1;
    };
    for (const Side side : both_sides)
      if (frames[t].planted[side]) rest_on(sole_of(proportions, body, side).lowest());
    if (!is_floor_work(frames[t])) continue;
    const auto heights_m = shape.heights_m(body);
    for (const Support part : all_supports)
      if (frames[t].supported[part]) rest_on(heights_m[part]);
  }
  const auto shifts = kalman_smooth(heights, performance.fps, 3, grounded);
  for (std::size_t t = 0; t < frames.size(); ++t) frames[t].pose.travel.y -= shifts[t];
}

void stand_on_floor(const Proportions& proportions, Performance& performance) {
  stand_on_floor(proportions, usual_shape(proportions), performance);
}

AnklePaths plant_feet(const Proportions& proportions, Performance& performance) {
  PerSide<FootPath> paths;
  for (const Side side : both_sides) paths[side] = lock_path(proportions, performance, side);
  return follow_paths(proportions, performance, paths);
}

AnklePaths pin_feet(const Proportions& proportions, float height_m, Performance& performance) {
  const float clearance = 0.028f * std::max(1.f, height_m / 2 / proportions.leg_length_m());
  PerSide<FootPath> paths;
  for (const Side side : both_sides)
    paths[side] = copy_path(proportions, performance, side, clearance);
  return follow_paths(proportions, performance, paths);
}

}  // namespace baolero
