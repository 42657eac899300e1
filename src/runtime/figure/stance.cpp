#include <algorithm>
#include <cmath>

#include "baolero/figure/signals.hpp"

namespace baolero::figure {
namespace {

constexpr float shortest_arm = 0.6f;

float soft_limit(float value, float most) { return most * std::tanh(value / most); }

/// Clockwise from upright. A bow to the camera is no lean.
float lean_of(Vec3 up) { return std::atan2(up.x, up.y + 0.7f * std::abs(up.z)); }

/// A figure has no back or side, so a body that turns away is shown turning to the front again.
float shown_heading(float heading) { return 0.85f * std::asin(std::sin(heading)); }

/// Points a link along a bone. Returns how far it then rises.
float aim(FrontPose::Link& link, const BodyLayout::Link& drawn, Vec3 bone, float length_m,
          Vec2 slant, float shortest) {
  bone /= length_m;
  // What points at the camera has no direction on the screen, so it is shown slanting.
  const Vec2 seen = Vec2(bone) + slant * bone.z * bone.z;
  const Vec2 rest = drawn.to_px - drawn.from_px;
  const float angle = std::atan2(-seen.y, seen.x);
  link.turn = angle - std::atan2(rest.y, rest.x);
  link.stretch = std::clamp(glm::length(seen), shortest, 1.f);
  return -std::sin(angle) * link.stretch * length_m;
}

struct LimbReader {
  const BodyLayout& build;
  const Proportions& proportions;
  const PosedBody& body;
  FrontPose& stance;

  /// Returns the height at which it ends. One that is drawn in one piece points to its end.
  float point(Limb limb, Segment upper, Segment lower, Vec2 slant, float shortest) const {
    const auto link = [&](Segment segment, Bone from, Bone to, float length_m) {
      return aim(stance.links[segment], build.links[segment],
                 body.positions[to] - body.positions[from], length_m, slant, shortest);
    };
    const float top_m = body.positions[limb.upper].y;
    if (build.has(lower))
      return top_m +
             link(upper, limb.upper, limb.lower, glm::length(proportions.offset(limb.lower))) +
             link(lower, limb.lower, limb.end, glm::length(proportions.offset(limb.end)));
    const float rise_m = link(upper, limb.upper, limb.end, proportions.length_m(limb));
    stance.links[lower] = stance.links[upper];
    return top_m + rise_m;
  }

  void read_arm(Side side) const {
    const Limb limb = arm(side);
    const Segment upper = arm_segment(side);
    const Segment lower = arm_segment(side, 1);
    point(limb, upper, lower, {0.15f * outward(side), -0.4f}, shortest_arm);
    const Vec3 forearm = body.rotations[limb.lower] * x_axis;
    const Vec3 hand = body.rotations[limb.end] * x_axis;
    stance.links[arm_segment(side, 2)].turn =
        stance.links[lower].turn + soft_limit(glm::cross(hand, forearm).z, 40 * degree);
    const auto depth = [&](Bone bone) {
      return (body.positions[bone].z - body.positions[Bone::chest].z) / proportions.length_m(limb);
    };
    stance.links[upper].depth = std::min(depth(limb.lower), depth(limb.end));
    stance.links[lower].depth = depth(limb.end);
    if (depth(limb.end) > 0) stance.links[upper].depth = 0;
  }

  float read_leg(Side side) const {
    stance.links[leg_segment(side, 2)].turn =
        stance.links[Segment::body].turn +
        wrap_angle(lean_of(body.rotations[leg(side).end] * y_axis) -
                   stance.links[Segment::body].turn);
    return point(leg(side), leg_segment(side), leg_segment(side, 1), {0.2f * outward(side), -0.3f},
                 0.4f);
  }
};

/// Eases each limb from how it is drawn to how the body holds it.
void lead_limbs(FrontPose& stance, std::span<const float, 4> led) {
  const float lean = stance.links[Segment::body].turn;
  for (std::size_t i = 2; i < segment_count; ++i) {
    FrontPose::Link& link = stance.links.values[i];
    const float share = led[(i - 2) / 3];
    const float middle = 70 * turn_unit(all_segments[i]);
    link = {lean + share * wrap_angle(link.turn - lean, middle),
            std::lerp(1.f, link.stretch, share), share * link.depth};
  }
}

}  // namespace

FrontPose read_body(const BodyLayout& build, const Proportions& proportions, const HumanPose& pose,
                    Quat place, std::span<const float, 4> led, Signals& signals) {
  PosedBody body = pose_body(proportions, pose);
  const Vec3 hips = body.positions[Bone::hips];
  FrontPose stance{.origin = hips - y_axis * proportions.rest[Bone::hips].y,
                   .heading = heading_of(place * body.rotations[Bone::chest])};
  const float heading = shown_heading(stance.heading);
  const Quat to_screen = glm::angleAxis(heading - stance.heading, y_axis) * place;
  for (const Bone bone : all_bones) {
    body.positions[bone] = hips + to_screen * (body.positions[bone] - hips);
    body.rotations[bone] = to_screen * body.rotations[bone];
  }

  const Vec3 trunk = direction_or(body.positions[Bone::neck] - hips, y_axis);
  const Vec3 nose = body.rotations[Bone::head] * z_axis;
  const float lean = lean_of(trunk);
  const float tilt =
      soft_limit(wrap_angle(lean_of(body.rotations[Bone::head] * y_axis) - lean), 25 * degree);
  const float rise = body.positions[Bone::neck].y / proportions.rest[Bone::neck].y - 1;
  stance.links[Segment::body] = {lean, std::max(glm::length(Vec2(trunk)), 0.75f)};
  stance.links[Segment::head].turn = lean + tilt;
  signals[Signal::head_turn] = soft_limit(nose.x / degree, 30);
  signals[Signal::head_nod] = soft_limit(nose.y / degree, 30);
  signals[Signal::head_tilt] = tilt / degree;
  signals[Signal::body_turn] = 30 * std::sin(heading);
  signals[Signal::body_lean] = soft_limit(lean / degree, 20);
  signals[Signal::body_rise] = soft_limit(6 * rise, 1);

  const LimbReader reader{build, proportions, body, stance};
  float ankle_m = std::numeric_limits<float>::max();
  float drawn_ankle_m = ankle_m;
  for (const Side side : both_sides) {
    reader.read_arm(side);
    drawn_ankle_m = std::min(drawn_ankle_m, reader.read_leg(side));
    ankle_m = std::min(ankle_m, body.positions[leg(side).end].y);
  }
  lead_limbs(stance, led);
  if (build.has_legs()) {
    stance.origin.y += ankle_m - drawn_ankle_m;
  } else {
    // With no legs to bend it stands on the floor, and squashes as the body crouches.
    stance.origin.y =
        std::max(0.f, std::min(stance.origin.y, ankle_m - proportions.rest[Bone::left_foot].y));
    stance.links[Segment::body].stretch = 1 + soft_limit(0.5f * std::min(rise, 0.f), 0.15f);
  }
  return stance;
}

void steady_arms(FrontPose& stance, std::span<float, 4> last_turns, float step_s) {
  for (int i = 0; i < 4; ++i) {
    FrontPose::Link& link = stance.links[arm_segment(both_sides[i / 2], i % 2)];
    const float most = step_s * std::lerp(9.f, 60.f, ramp(shortest_arm, 0.9f, link.stretch));
    const float asked = wrap_angle(link.turn - last_turns[i]);
    const float held_back = asked - std::clamp(asked, -most, most);
    last_turns[i] = link.turn -= held_back;
    if (i % 2 == 1) stance.links[arm_segment(both_sides[i / 2], 2)].turn -= held_back;
  }
}

}  // namespace baolero::figure
