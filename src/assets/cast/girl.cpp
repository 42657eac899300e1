#include <algorithm>

#include "person.hpp"

namespace baolero::cast {
namespace {

float blouse(Vec3 point) {
  const Vec3 left = folded(point);
  const float chest = ball(point, {0, 0.955f, 0.004f}, {0.094f, 0.09f, 0.072f});
  const float waist = ball(point, {0, 0.84f, 0.002f}, {0.083f, 0.1f, 0.066f});
  const float shoulders = rod(left, {0, 1.022f, -0.004f}, 0.04f, {0.11f, 1.014f, 0}, 0.034f);
  const float puff = ball(left, {0.158f, 1.016f, 0}, {0.062f, 0.046f, 0.047f});
  return melt(melt(melt(chest, waist, 0.04f), shoulders, 0.03f), puff, 0.012f);
}

void add_bow(Modeller& girl, Vec3 knot, Quat turn, float size, const SkinRule& skin) {
  const auto station = [&](Vec3 place, Vec2 radii) {
    return Station{knot + turn * place * size, radii * size, turn * z_axis};
  };
  for (const float x : {-1.f, 1.f}) {
    girl.add(loft({station({0, 0, 0}, {0.1f, 0.1f}), station({0.55f * x, 0.08f, 0}, {0.36f, 0.17f}),
                   station({0.95f * x, 0.12f, -0.08f}, {0.45f, 0.14f})},
                  3, 10),
             "accent", skin);
    girl.add(
        loft({station({0, 0, 0}, {0.08f, 0.06f}), station({0.3f * x, -0.7f, 0.03f}, {0.22f, 0.07f}),
              station({0.5f * x, -1.3f, -0.02f}, {0.03f, 0.02f})},
             3, 8),
        "accent", skin);
  }
  girl.add(ellipsoid(knot + turn * z_axis * 0.08f * size, Vec3(0.22f * size), 10), "accent", skin);
}

void add_blouse(Modeller& girl) {
  const SkinRule skin = trunk_skin(girl);
  girl.add(carve(blouse, {{-0.25f, 0.71f, -0.1f}, {0.25f, 1.1f, 0.11f}}, 0.007f, 2200), "top",
           skin);
  girl.add_pair(loft({{{0.205f, 1.015f, 0}, Vec2(0.035f), y_axis},
                      {{0.222f, 1.015f, 0}, Vec2(0.034f), y_axis}}),
                "trim", arm_skin(girl));

  // A sailor's collar, from a point on the chest over each shoulder to a square on the back.
  const std::vector<Vec3> inner{{0, 0.945f, 0.08f},      {0.018f, 1.01f, 0.065f},
                                {0.032f, 1.06f, 0.025f}, {0.028f, 1.065f, -0.03f},
                                {0, 1.02f, -0.065f},     {0, 0.95f, -0.08f}};
  const std::vector<Vec3> outer{{0.008f, 0.935f, 0.08f},  {0.068f, 0.995f, 0.062f},
                                {0.094f, 1.05f, 0.025f},  {0.094f, 1.052f, -0.025f},
                                {0.084f, 1.01f, -0.055f}, {0.076f, 0.95f, -0.055f}};
  const auto band = [&](float from, float to, float lift_m, const char* colour) {
    const Shape left = sheet(to - from > 0.5f ? 5 : 1, 24, [&](float u, float v) {
      return settle_on(
          blouse,
          glm::mix(spline_through(inner, v), spline_through(outer, v), std::lerp(from, to, u)),
          lift_m);
    });
    girl.add_patch(left, colour, skin);
    girl.add_patch(mirror(left), colour, skin);
  };
  band(0, 1, 0.003f, "trim");
  band(0.74f, 0.85f, 0.0042f, "top");
  add_bow(girl, {0, 0.945f, 0.086f}, no_rotation, 0.046f, skin);
}

void add_skirt(Modeller& girl) {
  constexpr int pleats = 16;
  constexpr int chains = 12;
  const auto point = [](float down, float around, float grow_m) {
    const Vec2 radii =
        Vec2(0.083f, 0.069f) + Vec2(0.098f, 0.09f) * std::pow(std::max(down, 0.f), 0.72f) + grow_m;
    return Vec3(radii.x * std::sin(2 * pi * around), 0.8f - 0.275f * down,
                radii.y * std::cos(2 * pi * around));
  };
  const auto pleated = [&](float down, float around, float grow_m) {
    const float saw = std::fmod(around * pleats + 0.01f, 1.f);
    return point(down, around, grow_m + 0.016f * down * (saw - 0.4f));
  };

  std::vector<int> colliders;
  colliders.reserve(both_sides.size());
  for (const Side side : both_sides)
    colliders.push_back(girl.add_collider(leg(side).upper,
                                          girl.at(leg(side).upper) - y_axis * 0.03f,
                                          girl.at(leg(side).lower), 0.056f));
  std::vector<SkinRule> skins;
  for (int i = 0; i < chains; ++i) {
    // The front and sides ride on the thighs, so that a kick lifts them before it can pass through.
    const float around = (i + 0.5f) / chains;
    const std::string name = "skirt" + std::to_string(i) + "_";
    const int top = girl.add_joint(name + "top", girl.joint(Bone::hips),
                                   Vec3(0.5f * point(0.22f, around, 0).x, 0.69f, 0));
    girl.avatar.constraints.push_back(
        {.joint = top,
         .source = girl.joint(leg(around < 0.5f ? Side::left : Side::right).upper),
         .weight = 0.52f + 0.4f * std::cos(2 * pi * around)});
    skins.push_back(girl.add_spring(
        name, top, {point(0.23f, around, 0), point(0.6f, around, 0), point(1, around, 0)},
        {.radius_m = 0.022f, .stiffness = 0.9f, .drag = 0.45f, .gravity = -0.25f * y_axis},
        colliders));
  }
  const SkinRule skin = [&](Vec3 position) {
    const float place = (std::atan2(position.x / 1.15f, position.z) / (2 * pi) + 1) * chains - 0.5f;
    const int first = static_cast<int>(place);
    const auto of = [&](int chain) {
      const Vec3 own = point((0.8f - position.y) / 0.275f, (chain + 0.5f) / chains, 0);
      return mix_skins(girl.rigid(Bone::hips)(own), skins[chain % chains](own),
                       ramp(0.77f, 0.7f, position.y));
    };
    return mix_skins(of(first), of(first + 1), place - first);
  };
  // Up the inside from the waist would be wasted, so it closes just above the hem's lining.
  girl.add(closed_shape(16, 4 * pleats,
                        [&](float along, float around) {
                          const float ring = 16 * along;
                          if (along == 0 || along == 1)
                            return Vec3(0, along == 0 ? 0.74f : 0.8f, 0);
                          return ring < 5.5f ? pleated(ring / 5, around, -0.005f)
                                             : pleated((15 - ring) / 9, around, 0);
                        }),
           "bottom", skin);
  girl.add_patch(sheet(4 * pleats, 1,
                       [&](float u, float v) {
                         const Vec3 place = pleated(0.9f - 0.05f * v, u, 0.002f);
                         return SurfacePoint{place,
                                             glm::normalize(flatten(place) + 0.05f * y_axis)};
                       }),
                 "top", skin);
  girl.add(loft({{{0, 0.812f, 0.001f}, {0.087f, 0.072f}}, {{0, 0.787f, 0.001f}, {0.094f, 0.078f}}},
                1, 24),
           "bottom", trunk_skin(girl));
  girl.add_pair(leg_shape(0.7f, 0.58f, 0.004f), "bottom", leg_skin(girl));
}

void add_bunches(Modeller& girl) {
  const std::vector<int> colliders{
      girl.add_collider(Bone::head, {0, 1.25f, 0}, {0, 1.25f, 0}, 0.135f),
      girl.add_collider(Bone::upper_chest, {-0.09f, 0.99f, 0}, {0.09f, 0.99f, 0}, 0.07f),
      girl.add_collider(Bone::spine, {0, 0.95f, 0}, {0, 0.75f, 0}, 0.09f)};
  for (const Side side : both_sides) {
    const std::vector<Vec3> path{
        for_side(side, {0.115f, 1.335f, -0.055f}), for_side(side, {0.178f, 1.335f, -0.075f}),
        for_side(side, {0.215f, 1.24f, -0.09f}),   for_side(side, {0.21f, 1.12f, -0.1f}),
        for_side(side, {0.19f, 1.02f, -0.105f}),   for_side(side, {0.21f, 0.92f, -0.105f})};
    const SkinRule skin = girl.add_spring(
        side == Side::left ? "leftBunch" : "rightBunch", girl.joint(Bone::head),
        {path.begin() + 1, path.end()},
        {.radius_m = 0.035f, .stiffness = 0.55f, .drag = 0.42f, .gravity = -0.3f * y_axis},
        colliders);
    const auto strand = [&](Vec3 stray, float size, float length) {
      constexpr std::array radii{0.4f, 0.8f, 1.f, 0.88f, 0.55f, 0.02f};
      std::vector<Station> stations;
      stations.reserve(radii.size());
      for (int i = 0; i < std::ssize(radii); ++i)
        stations.push_back(
            {spline_through(path, length * i / 5) + for_side(side, stray) * std::sqrt(i / 5.f),
             Vec2(size * radii[i])});
      add_hair(girl, loft(stations, 3, 10), skin);
    };
    strand(Vec3(0), 0.043f, 1);
    strand({0.045f, 0, 0.01f}, 0.024f, 0.8f);
    strand({-0.022f, 0, 0.035f}, 0.024f, 0.88f);
    strand({0.005f, 0, -0.042f}, 0.026f, 0.85f);
    add_bow(girl, for_side(side, {0.137f, 1.358f, -0.03f}),
            glm::angleAxis(-outward(side) * 0.75f, z_axis), 0.045f, girl.rigid(Bone::head));
  }
}

void add_girls_hair(Modeller& girl) {
  add_scalp(girl);
  add_lock(girl, {0, 3, 8, 99, 0.026f, -0.012f, 0.008f});
  for (const float x : {-1.f, 1.f}) {
    add_lock(girl, {10 * x, 19 * x, 8, 90 + 2 * x, 0.026f, -0.008f, 0.005f});
    add_lock(girl, {28 * x, 39 * x, 8, 94, 0.027f, -0.008f, 0.006f});
    add_lock(girl, {48 * x, 56 * x, 10, 108, 0.025f, -0.012f, 0.005f});
    add_lock(girl, {72 * x, 62 * x, 15, 160, 0.025f, -0.032f, 0.008f}, true);
    for (const float round : {92.f, 117.f, 142.f, 167.f})
      add_lock(girl, {round * x, round * x, 5, 112 + round / 6, 0.038f, -0.028f, 0.003f});
  }
  add_bunches(girl);
}

}  // namespace

Avatar make_girl(const Look& look) {
  Modeller girl = begin_person("Girl", look);
  FaceLayout face = person_face();
  face.lashes = 1;
  add_toon_face(girl, face);
  add_girls_hair(girl);
  add_blouse(girl);
  add_skirt(girl);
  girl.add_pair(leg_shape(0.62f, 0.27f, 0), "skin", leg_skin(girl));
  girl.add_pair(leg_shape(0.32f, 0.06f, 0.003f), "socks", leg_skin(girl));
  girl.add_pair(leg_shape(0.325f, 0.305f, 0.005f), "trim", leg_skin(girl));
  add_shoes(girl, "trim", 1);
  return std::move(girl.avatar);
}

}  // namespace baolero::cast
