#include "baolero/animate/body_shape.hpp"

#include <algorithm>

#include "floor_feet.hpp"

namespace baolero {

Vec3 Pad::lowest_point(const PosedBody& body) const {
  const Quat rotation = body.rotations[bone];
  const Vec3 down = radii * (glm::conjugate(rotation) * -y_axis);
  return body.positions[bone] + rotation * (centre + radii * direction_or(down, Vec3(0)));
}

float BodyShape::lowest_m(const PosedBody& body) const {
  return std::ranges::min(heights_m(body).values);
}

PerSupport<float> BodyShape::heights_m(const PosedBody& body) const {
  auto heights = PerSupport<float>::filled(std::numeric_limits<float>::max());
  for (const Pad& pad : pads) {
    if (!pad.support) continue;
    const Vec3 up = glm::conjugate(body.rotations[pad.bone]) * y_axis;
    float& height_m = heights[*pad.support];
    height_m = std::min(height_m, body.positions[pad.bone].y + glm::dot(pad.centre, up) -
                                      glm::length(pad.radii * up));
  }
  return heights;
}

Girths usual_girths(const Proportions& proportions) {
  const float scale = proportions.leg_length_m() / human_proportions().leg_length_m();
  const auto box = [&](Bone bone, Vec3 low_m, Vec3 high_m) {
    return Bounds{proportions.rest[bone] + scale * low_m, proportions.rest[bone] + scale * high_m};
  };
  return {.thigh_radius_m = 0.075f * scale,
          .seat_depth_m = 0.1f * scale,
          .knee_radius_m = 0.05f * scale,
          .elbow_radius_m = 0.04f * scale,
          .palm_depth_m = 0.025f * scale,
          .hand_length_m = 0.17f * scale,
          .trunk = box(Bone::chest, {-0.15f, 0, -0.1f}, {0.15f, 0, 0.1f}),
          .head = box(Bone::head, {-0.08f, -0.04f, -0.09f}, {0.08f, human_head_m, 0.1f})};
}

BodyShape make_body_shape(const Proportions& proportions, const Girths& girths) {
  constexpr float seat_in_thighs = 1.25f;
  /// Fingers are seldom straight, so a hand is taken to end short of their tips.
  constexpr float firm_hand_share = 0.8f;
  const auto& rest = proportions.rest;
  const Vec3 crotch = (rest[Bone::left_upper_leg] + rest[Bone::right_upper_leg]) / 2.f;
  const float seat_m = seat_in_thighs * girths.thigh_radius_m;
  const float hip_m = glm::distance(rest[Bone::left_upper_leg], crotch) + girths.thigh_radius_m;

  BodyShape shape;
  auto& pads = shape.pads;
  pads.push_back({Bone::hips,
                  crotch - rest[Bone::hips] + z_axis * (seat_m - girths.seat_depth_m),
                  {hip_m, seat_m, seat_m},
                  Support::seat});
  pads.push_back({Bone::head, girths.head.centre() - rest[Bone::head], girths.head.size() / 2.f,
                  Support::head});
  const Vec3 trunk = girths.trunk.size() / 2.f;
  for (const Bone bone : {Bone::chest, Bone::upper_chest})
    pads.push_back({bone,
                    z_axis * (girths.trunk.centre().z - rest[bone].z),
                    {trunk.x, trunk.z, trunk.z},
                    Support::back});
  for (const Side side : both_sides) {
    const Vec3 arm_radii(girths.elbow_radius_m);
    pads.push_back({arm(side).upper, Vec3(0), arm_radii, Support::back});
    pads.push_back({arm(side).lower, Vec3(0), arm_radii, elbow_support(side)});
    pads.push_back({arm(side).end, Vec3(0), Vec3(girths.palm_depth_m), hand_support(side)});
    pads.push_back({arm(side).end, x_axis * outward(side) * firm_hand_share * girths.hand_length_m,
                    Vec3(girths.palm_depth_m / 2), hand_support(side)});
    pads.push_back({leg(side).lower, Vec3(0), Vec3(girths.knee_radius_m), knee_support(side)});

    const Bone foot = leg(side).end;
    pads.push_back({foot, Vec3(0), Vec3(ankle_radius_m(proportions))});
    pads.push_back({foot, {0, -rest[foot].y, -proportions.heel_m}});
    for (const float ahead_m : {0.f, proportions.toe_m})
      pads.push_back({toes(side), {0, -rest[toes(side)].y, ahead_m}});
  }
  return shape;
}

}  // namespace baolero
