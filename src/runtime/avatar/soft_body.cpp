#include "baolero/avatar/soft_body.hpp"

#include <algorithm>
#include <cmath>

namespace baolero {
namespace {

constexpr float max_stretch = 0.24f;
constexpr float max_lean = 0.22f;
/// Stretch and lean for each leg length that the chest would lag on a free spring.
constexpr Vec3 jolt_gain{0.9f, 2.2f, 0.9f};
/// Stretch for each leg length that the hips are above their rest.
constexpr float height_gain = 0.35f;

struct Ellipsoid {
  Vec3 centre;
  Vec3 radii;

  bool clear_of(Vec3 point, float margin_m) const {
    return glm::length((point - centre) / (radii + margin_m)) >= 1;
  }
};

/// The least swing about `pivot` that takes a ball clear of the hull. It turns the ball towards
/// the hull's normal at the pivot, so it changes smoothly with the ball's place.
Quat swing_clear(const Ellipsoid& hull, Vec3 pivot, Vec3 to_ball, float radius_m) {
  if (hull.clear_of(pivot + to_ball, radius_m)) return no_rotation;
  const Quat full = rotation_between(to_ball, (pivot - hull.centre) / (hull.radii * hull.radii));
  float inside = 0;
  float outside = 1;
  for (int i = 0; i < 14; ++i) {
    const float middle = (inside + outside) / 2;
    const bool clear = hull.clear_of(pivot + scale_rotation(full, middle) * to_ball, radius_m);
    (clear ? outside : inside) = middle;
  }
  return scale_rotation(full, outside);
}

}  // namespace

Vec3 Squash::scale() const {
  const float girth = 1 / std::sqrt(stretch);
  return {girth, stretch, girth};
}

Vec3 Squash::move(const SoftBody& body, Vec3 point) const {
  const Vec3 base(0, body.base_y_m, 0);
  return base + (point - base) * scale() + lean * (point.y - base.y);
}

Squash advance(Wobble& wobble, const SoftBody& body, const Proportions& proportions,
               const HumanPose& pose, float step_s) {
  const PosedBody posed = pose_body(proportions, pose);
  const Vec3 chest = posed.positions[Bone::chest] / proportions.leg_length_m();
  const Vec3 goal(0, height_gain * std::min(pose.travel.y, 0.3f), 0);
  if (wobble.frames_seen == 0) {
    wobble.spring.offset = goal;
  } else if (step_s > 0) {
    const Vec3 velocity = (chest - wobble.chest) / step_s;
    if (wobble.frames_seen > 1)
      wobble.spring.velocity -= jolt_gain * (velocity - wobble.chest_velocity);
    wobble.chest_velocity = velocity;
    advance(wobble.spring, goal, body.frequency_hz, body.damping_ratio, step_s);
  }
  wobble.chest = chest;
  wobble.frames_seen = std::min(wobble.frames_seen + 1, 2);

  const Vec3 offset = glm::inverse(posed.rotations[Bone::chest]) * flatten(wobble.spring.offset);
  return {.stretch = 1 + max_stretch * std::tanh(wobble.spring.offset.y / max_stretch),
          .lean = max_lean * glm::tanh(flatten(offset) / max_lean)};
}

void soften_bow(const SoftBody& body, const Proportions& proportions, HumanPose& pose) {
  const Quat chest = pose_body(proportions, pose).rotations[Bone::chest];
  const Vec3 up = glm::inverse(chest) * y_axis;
  const float bow = std::atan2(-up.z, up.y);
  // A body that is on its side or turning over is not bowing, and goes all the way.
  const float share = (1 - body.bow_share) * ramp(150 * degree, 70 * degree, std::abs(bow)) *
                      ramp(0.95f, 0.6f, std::abs(up.x));
  const Quat hips = pose.rotations[Bone::hips];
  const Quat back =
      glm::angleAxis(-share * std::max(bow, 0.f), glm::inverse(hips) * chest * x_axis);
  pose.rotations[Bone::hips] = glm::normalize(hips * back);
  for (const Side side : both_sides)
    pose.rotations[leg(side).upper] = glm::inverse(back) * pose.rotations[leg(side).upper];
}

void keep_arms_outside(const SoftBody& body, const Squash& squash, const Proportions& proportions,
                       HumanPose& pose) {
  const Ellipsoid hull{squash.move(body, body.hull_centre), body.hull_radii * squash.scale()};
  for (const Side side : both_sides) {
    const Limb limb = arm(side);
    const Vec3 pivot = squash.move(body, proportions.rest[limb.upper]);
    const Vec3 upper_bone = proportions.offset(limb.lower);
    const Vec3 palm = x_axis * (outward(side) * body.hand_offset_m);
    const Vec3 to_hand =
        upper_bone + pose.rotations[limb.lower] *
                         (proportions.offset(limb.end) + pose.rotations[limb.end] * palm);
    // Clearing the elbow first means that the hand cannot point at the body's centre, where the
    // way out would jump from one side to the other.
    Quat& upper = pose.rotations[limb.upper];
    upper = swing_clear(hull, pivot, upper * upper_bone, body.hand_radius_m / 2) * upper;
    upper = glm::normalize(swing_clear(hull, pivot, upper * to_hand, body.hand_radius_m) * upper);
  }
}

float hull_bottom_m(const SoftBody& body, const Proportions& proportions, const HumanPose& pose) {
  const PosedBody posed = pose_body(proportions, pose);
  const Quat chest = posed.rotations[Bone::chest];
  const Vec3 centre =
      posed.positions[Bone::chest] + chest * (body.hull_centre - proportions.rest[Bone::chest]);
  return centre.y - glm::length(body.hull_radii * (glm::inverse(chest) * y_axis));
}

}  // namespace baolero
