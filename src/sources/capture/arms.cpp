#include <cmath>

#include "baolero/animate/hinge_limb.hpp"
#include "steps.hpp"

namespace baolero::capture {
namespace {

constexpr float max_forearm_twist = 95 * degree;
constexpr float max_wrist_bend = 50 * degree;

/// An arm that cannot be seen hangs, a little out from the body and a little bent.
LimbTarget relax(LimbTarget target, float elbow_seen, float wrist_seen) {
  const Vec3 upper = turn_towards(glm::normalize(Vec3(0.22f, -1, 0.02f)), target.upper, elbow_seen);
  const Vec3 carried = rotation_between(target.upper, upper) * target.lower;
  const Vec3 loose = glm::normalize(upper + Vec3(-0.05f, 0, 0.35f));
  return {upper, turn_towards(loose, carried, wrist_seen)};
}

/// The forearm's twist about X, and the wrist's bend about Y and Z.
Vec3 hand_angles(Vec3 along, Vec3 to_thumb) {
  const float twist = angle_about(x_axis, z_axis, to_thumb);
  const float trust = ramp(170 * degree, 120 * degree, std::abs(twist));
  const Vec3 bend = to_rotation_vector(rotation_between(x_axis, along));
  return x_axis * trust * std::clamp(twist, -max_forearm_twist, max_forearm_twist) +
         bend * std::min(1.f, max_wrist_bend / std::max(glm::length(bend), 1e-6f));
}

}  // namespace

void solve_arm(const Observed& seen, const Proportions& proportions, Side side,
               Performance& performance) {
  using enum Mark;
  const Limb limb = arm(side);
  const std::array marks{on_side(side, left_shoulder), on_side(side, left_elbow),
                         on_side(side, left_wrist)};
  std::vector<Quat> to_chest;
  const auto local = [&](std::size_t t, Vec3 vector) {
    return for_side(side, to_chest[t] * vector);
  };
  const auto targets = tabulate(seen.size(), [&](std::size_t t) {
    const PosedBody body = pose_body(proportions, performance.frames[t].pose);
    to_chest.push_back(glm::inverse(body.rotations[Bone::upper_chest]));
    // A hand that is in the picture vouches for an elbow that is not.
    const float wrist_seen = seen.seen[marks[2]][t];
    LimbTarget target = relax({local(t, seen.direction(marks[0], marks[1], t)),
                               local(t, seen.direction(marks[1], marks[2], t))},
                              std::max(seen.seen[marks[1]][t], wrist_seen), wrist_seen);
    target.fold_hint = seen.elbow_folds[side] *
                       ramp(70 * degree, 20 * degree, angle_between(target.upper, target.lower));
    return target;
  });
  const auto angles = solve_hinge_limb(arm_anatomy, targets, seen.fps);
  const auto elbow = [&](std::size_t t) {
    return glm::angleAxis(angles[t].bend, arm_anatomy.hinge_axis);
  };

  const auto hands = kalman_smooth(
      tabulate(seen.size(),
               [&](std::size_t t) {
                 const auto point = [&](Mark left) {
                   return glm::inverse(angles[t].upper * elbow(t)) *
                          local(t, seen.points[on_side(side, left)][t]);
                 };
                 const Vec3 along =
                     (point(left_index) + point(left_pinky)) / 2.f - point(left_wrist);
                 const Vec3 to_thumb =
                     (point(left_index) + point(left_thumb)) / 2.f - point(left_pinky);
                 return seen.seen[marks[2]][t] *
                        hand_angles(along, reject(to_thumb, direction_or(along, x_axis)));
               }),
      seen.fps, 2.5f);

  for (std::size_t t = 0; t < seen.size(); ++t) {
    // The forearm and the hand share the twist, so that skin is not wrung at either joint.
    const Quat half_twist = glm::angleAxis(hands[t].x / 2, x_axis);
    const Quat wrist = from_rotation_vector(reject(hands[t], x_axis));
    auto& rotations = performance.frames[t].pose.rotations;
    rotations[limb.upper] = for_side(side, angles[t].upper);
    rotations[limb.lower] = for_side(side, elbow(t) * half_twist);
    rotations[limb.end] =
        for_side(side, glm::inverse(half_twist) * wrist * half_twist * half_twist);
  }
}

}  // namespace baolero::capture
