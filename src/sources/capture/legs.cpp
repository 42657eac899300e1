#include <cmath>

#include "baolero/animate/hinge_limb.hpp"
#include "steps.hpp"

namespace baolero::capture {
namespace {

/// Pitch and yaw of the ankle, from the foot's direction in the shin's axes.
Vec3 ankle_angles(Vec3 foot) {
  const float pitch = -std::asin(std::clamp(foot.y, -1.f, 1.f));
  const float yaw = std::atan2(foot.x, std::max(foot.z, 0.3f));
  return {std::clamp(pitch, -45 * degree, 60 * degree), std::clamp(yaw, -30 * degree, 35 * degree),
          0};
}

}  // namespace

void solve_leg(const Observed& seen, Side side, Performance& performance) {
  using enum Mark;
  const Limb limb = leg(side);
  const std::array marks{on_side(side, left_hip), on_side(side, left_knee),
                         on_side(side, left_ankle)};
  const auto feet = tabulate(seen.size(), [&](std::size_t t) {
    return seen.direction(on_side(side, left_heel), on_side(side, left_toe), t);
  });
  const auto local = [&](std::size_t t, Vec3 vector) {
    return for_side(side, glm::inverse(performance.frames[t].pose.rotations[Bone::hips]) * vector);
  };
  const auto shin_seen = [&](std::size_t t) {
    return std::min(seen.seen[marks[1]][t], seen.seen[marks[2]][t]);
  };

  const auto targets = tabulate(seen.size(), [&](std::size_t t) {
    // A leg that cannot be seen stands: a little apart, with a soft knee.
    const Vec3 down = local(t, -y_axis);
    const Vec3 thigh =
        turn_towards(glm::normalize(down + Vec3(0.07f, 0, 0.1f)),
                     local(t, seen.direction(marks[0], marks[1], t)), seen.seen[marks[1]][t]);
    const Vec3 shin = turn_towards(glm::normalize(down + Vec3(0.05f, 0, -0.1f)),
                                   local(t, seen.direction(marks[1], marks[2], t)), shin_seen(t));
    // A straight knee faces the way that its foot does.
    const float straight = ramp(60 * degree, 20 * degree, angle_between(thigh, shin));
    return LimbTarget{thigh, shin, -0.35f * straight * shin_seen(t) * local(t, feet[t])};
  });
  const auto angles = solve_hinge_limb(leg_anatomy, targets, seen.fps);
  const auto knee = [&](std::size_t t) { return glm::angleAxis(angles[t].bend, knee_axis); };

  const auto ankles = kalman_smooth(
      tabulate(seen.size(),
               [&](std::size_t t) {
                 const Vec3 flat =
                     direction_or(reject(Vec3(0.15f, 0, 1), local(t, y_axis)), z_axis);
                 const Vec3 foot = turn_towards(flat, local(t, feet[t]), shin_seen(t));
                 return ankle_angles(glm::inverse(angles[t].upper * knee(t)) * foot);
               }),
      seen.fps, 4);

  for (std::size_t t = 0; t < seen.size(); ++t) {
    auto& rotations = performance.frames[t].pose.rotations;
    rotations[limb.upper] = for_side(side, angles[t].upper);
    rotations[limb.lower] = for_side(side, knee(t));
    rotations[limb.end] =
        for_side(side, glm::angleAxis(ankles[t].y, y_axis) * glm::angleAxis(ankles[t].x, x_axis));
  }
}

}  // namespace baolero::capture
