#include <cmath>

#include "baolero/cast/cast.hpp"
#include "bun_parts.hpp"

namespace baolero {
namespace {

constexpr float hand_radius_m = 0.06f;
constexpr float hand_offset_m = 0.025f;

Proportions bun_proportions() {
  PerBone<Vec3> offsets;
  offsets[Bone::spine] = {0, 0.07f, 0};
  offsets[Bone::chest] = {0, 0.09f, 0};
  offsets[Bone::neck] = {0, 0.10f, 0};
  offsets[Bone::head] = {0, 0.06f, 0};
  for (const Side side : both_sides) {
    const float x = outward(side);
    offsets[leg(side).upper] = {x * 0.125f, -0.01f, 0};
    offsets[leg(side).lower] = {0, -0.115f, 0};
    offsets[leg(side).end] = {0, -0.115f, 0};
    offsets[toes(side)] = {0, -0.05f, 0.055f};
    offsets[arm(side).upper] = {x * 0.315f, 0.015f, 0.115f};
    offsets[arm(side).lower] = {x * 0.115f, 0, 0};
    offsets[arm(side).end] = {x * 0.105f, 0, 0};
  }
  Proportions proportions{.heel_m = 0.035f, .toe_m = 0.04f};
  proportions.rest[Bone::hips] = {0, 0.29f, 0};
  for (const Bone bone : all_bones)
    proportions.rest[bone] = proportions.rest[parent_bone(bone)] + offsets[bone];
  return proportions;
}

/// Gives the bun its soft body, and returns how the dough is skinned to it.
SkinRule rig_dough(Avatar& avatar) {
  SoftBody body{.base_y_m = 0.23f,
                .hull_centre = {0, 0.44f, 0},
                .hull_radii = {0.385f, 0.315f, 0.385f},
                .hand_radius_m = hand_radius_m,
                .hand_offset_m = hand_offset_m};
  std::vector<SkinStop> stops;
  // The face lies across the chest's share alone, or nearly, so that it never shears.
  for (const auto& [bone, height_m] :
       {std::pair(Bone::hips, 0.17f), {Bone::chest, 0.44f}, {Bone::head, 0.85f}}) {
    const int joint = static_cast<int>(avatar.skeleton.joints.size());
    avatar.skeleton.joints.push_back(
        {.name = std::string(bone_name(bone)) + "Dough",
         .parent = avatar.skeleton.humanoid[bone],
         .rest = {{0, height_m - avatar.proportions.rest[bone].y, 0}}});
    body.flesh.push_back(joint);
    stops.push_back({joint, height_m});
  }
  avatar.soft_body = body;
  return [stops](Vec3 position) { return skin_along(stops, position.y); };
}

void add_arm(Avatar& avatar, Side side) {
  const Limb limb = arm(side);
  const auto& rest = avatar.proportions.rest;
  const auto& joints = avatar.skeleton.humanoid;
  const float x = outward(side);
  const float elbow = x * rest[limb.lower].x;
  const float wrist = x * rest[limb.end].x;
  const std::vector<SkinStop> stops{{joints[limb.upper], elbow - 0.055f},
                                    {joints[limb.lower], elbow + 0.055f},
                                    {joints[limb.end], wrist + 0.04f}};
  const SkinRule skin = [&](Vec3 position) { return skin_along(stops, x * position.x); };

  const Vec3 hand = rest[limb.end] + x_axis * (x * hand_offset_m);
  const auto radius = [](float along) {
    return std::lerp(0.052f, 0.046f, ramp(0, 0.55f, along)) +
           (hand_radius_m - 0.046f) * ramp(0.55f, 1, along);
  };
  add_shape(avatar.mesh, capsule(rest[limb.upper], hand, radius, 10, 16), bun::dough(), skin);
}

void add_leg(Avatar& avatar, Side side) {
  const Limb limb = leg(side);
  const auto& rest = avatar.proportions.rest;
  const auto& joints = avatar.skeleton.humanoid;
  const float knee = rest[limb.lower].y;
  const std::vector<SkinStop> leg_stops{{joints[limb.end], 0.02f},
                                        {joints[limb.lower], knee - 0.05f},
                                        {joints[limb.upper], knee + 0.05f}};
  const auto radius = [](float along) { return std::lerp(0.046f, 0.064f, along); };
  add_shape(avatar.mesh,
            capsule(rest[limb.end] + y_axis * 0.01f, rest[limb.upper] + y_axis * 0.01f, radius),
            bun::dough(), [&](Vec3 position) { return skin_along(leg_stops, position.y); });

  // A little loaf, flat underneath.
  const Vec3 middle(rest[limb.end].x, 0.034f, 0.028f);
  const Shape foot = closed_shape(10, 16, [&](float along, float around) {
    const float up = -std::cos(pi * along);
    const float out = std::pow(std::max(std::sin(pi * along), 0.f), up < 0 ? 0.6f : 1.f);
    return middle + Vec3(0.062f * out * std::sin(2 * pi * around),
                         up * (up < 0 ? middle.y : 0.054f),
                         0.086f * out * std::cos(2 * pi * around));
  });
  const float ball = rest[toes(side)].z;
  const std::vector<SkinStop> foot_stops{{joints[limb.end], ball - 0.04f},
                                         {joints[toes(side)], ball + 0.04f}};
  add_shape(avatar.mesh, foot, bun::dough(),
            [&](Vec3 position) { return skin_along(foot_stops, position.z); });
}

}  // namespace

Avatar make_bun() {
  Avatar avatar{.name = "Bun", .proportions = bun_proportions()};
  avatar.skeleton = make_skeleton(avatar.proportions);
  // The body is also the head, so a person's bends and glances would wring it out.
  avatar.suppleness[Bone::spine] = 0.65f;
  avatar.suppleness[Bone::chest] = 0.65f;
  avatar.suppleness[Bone::neck] = 0.5f;
  avatar.suppleness[Bone::head] = 0.5f;
  for (const Side side : both_sides) {
    avatar.suppleness[arm(side).lower] = 0.8f;
    avatar.suppleness[arm(side).end] = 0.6f;
  }

  const SkinRule skin = rig_dough(avatar);
  bun::add_body(avatar.mesh, skin);
  bun::add_face(avatar, skin);
  for (const Side side : both_sides) {
    add_arm(avatar, side);
    add_leg(avatar, side);
  }
  return avatar;
}

}  // namespace baolero
