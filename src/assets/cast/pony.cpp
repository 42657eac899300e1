#include "toon_face.hpp"

namespace baolero::cast {
namespace {

constexpr float hoof_x = 0.088f;
constexpr float fore_z = 0.13f;
constexpr float hind_z = -0.2f;
constexpr Vec3 skull{0, 0.9f, 0.26f};

float muzzle(Vec3 point) { return ball(point, {0, 0.822f, 0.405f}, {0.088f, 0.068f, 0.085f}); }
float pony_head(Vec3 point) {
  return melt(ball(point, skull, {0.152f, 0.148f, 0.15f}), muzzle(point), 0.06f);
}

float coat(Vec3 point) {
  const Vec3 left = folded(point);
  float body = rod(point, {0, 0.52f, -0.17f}, 0.148f, {0, 0.52f, 0.1f}, 0.142f);
  body = melt(body, rod(point, {0, 0.56f, 0.13f}, 0.105f, {0, 0.8f, 0.21f}, 0.078f), 0.05f);
  body = melt(body, pony_head(point), 0.025f);
  const float fore = melt(
      rod(left, {hoof_x - 0.01f, 0.48f, fore_z}, 0.068f, {hoof_x, 0.27f, fore_z + 0.004f}, 0.043f),
      rod(left, {hoof_x, 0.27f, fore_z + 0.004f}, 0.042f, {hoof_x, 0.085f, fore_z}, 0.052f),
      0.004f);
  const float hind = melt(
      rod(left, {hoof_x - 0.018f, 0.48f, hind_z + 0.005f}, 0.1f, {hoof_x, 0.27f, hind_z - 0.03f},
          0.045f),
      rod(left, {hoof_x, 0.27f, hind_z - 0.03f}, 0.043f, {hoof_x, 0.085f, hind_z}, 0.052f), 0.004f);
  return melt(body, std::min(fore, hind), 0.03f);
}

SkinRule coat_skin(const Modeller& pony) {
  return [&pony](Vec3 position) {
    using enum Bone;
    const Skin trunk = skin_along(
        {{pony.joint(hips), -0.15f}, {pony.joint(spine), -0.04f}, {pony.joint(chest), 0.08f}},
        position.z);
    if (position.y > 0.56f) {
      const float up = position.y + 0.4f * (position.z - 0.2f);
      const Skin above =
          skin_along({{pony.joint(neck), 0.72f}, {pony.joint(Bone::head), 0.8f}}, up);
      return mix_skins(trunk, above, ramp(0.6f, 0.7f, up) * ramp(0.56f, 0.62f, position.y));
    }
    const Side side = position.x > 0 ? Side::left : Side::right;
    const bool fore = position.z > (fore_z + hind_z) / 2;
    const auto [upper, lower, end] = fore ? arm(side) : leg(side);
    const Skin limb = skin_along({{pony.joint(end), 0.07f},
                                  {pony.joint(lower), 0.13f},
                                  {pony.joint(lower), 0.23f},
                                  {pony.joint(upper), 0.31f}},
                                 position.y);
    const float near = ramp(fore ? 0.11f : 0.16f, fore ? 0.05f : 0.08f,
                            std::abs(position.z - (fore ? fore_z : hind_z))) *
                       ramp(0, 0.05f, std::abs(position.x));
    return mix_skins(
        trunk, limb,
        std::max(near * ramp(0.55f, 0.38f, position.y), ramp(0.35f, 0.31f, position.y)));
  };
}

/// A tapering lock through some places.
Shape tress(const std::vector<Vec3>& path, Vec2 radii, Vec3 facing) {
  constexpr std::array widths{0.45f, 0.85f, 1.f, 0.9f, 0.55f, 0.03f};
  std::vector<Station> stations;
  stations.reserve(widths.size());
  for (int i = 0; i < std::ssize(widths); ++i)
    stations.push_back({spline_through(path, i / 5.f), radii * widths[i], facing});
  return loft(stations, 3, 10);
}

void add_mane(Modeller& pony) {
  const std::vector<int> colliders{
      pony.add_collider(Bone::head, skull, skull, 0.15f),
      pony.add_collider(Bone::neck, {0, 0.56f, 0.13f}, {0, 0.8f, 0.21f}, 0.09f),
      pony.add_collider(Bone::spine, {0, 0.52f, -0.17f}, {0, 0.52f, 0.1f}, 0.145f)};
  const SpringJoint loose{
      .radius_m = 0.02f, .stiffness = 0.9f, .drag = 0.45f, .gravity = -0.1f * y_axis};
  // It grows along the crest, and falls to the side that the audience sees.
  const std::vector<Vec3> crest{
      {0, 1.04f, 0.21f}, {0, 0.98f, 0.12f}, {0, 0.87f, 0.1f}, {0, 0.77f, 0.11f}, {0, 0.69f, 0.06f}};
  for (int i = 0; i < 6; ++i) {
    const Vec3 root = spline_through(crest, i / 5.f);
    for (const Side side : both_sides) {
      const float length = side == Side::right ? 1 : 0.7f;
      const auto hang = [&](Vec3 by, float lift_m) {
        return settle_on(coat, root + for_side(side, by) * length, lift_m).position;
      };
      const std::vector<Vec3> path{root, hang({0.05f, -0.01f, -0.05f}, 0.055f),
                                   hang({0.1f, -0.1f, -0.05f}, 0.055f),
                                   hang({0.13f, -0.2f, -0.03f}, 0.035f) - z_axis * 0.02f};
      const std::string name =
          (side == Side::left ? "leftMane" : "rightMane") + std::to_string(i) + "_";
      pony.add(tress(path, {0.06f, 0.034f}, for_side(side, {1, 0.5f, -0.4f})),
               i % 2 == 0 ? "mane" : "streak",
               pony.add_spring(name, pony.joint(i < 3 ? Bone::head : Bone::neck),
                               {path.begin() + 1, path.end()}, loose, colliders));
    }
  }
  for (int i = 0; i < 3; ++i) {
    const float x = 0.042f * (i - 1);
    const auto over = [&](Vec3 way, float lift_m) {
      return emerge(pony_head, skull, glm::normalize(way), lift_m).position;
    };
    const std::vector<Vec3> path{over({0.3f * x, 0.15f, -0.03f}, 0),
                                 over({0.7f * x, 0.14f, 0.06f}, 0.028f),
                                 over({x - 0.01f, 0.1f, 0.12f}, 0.026f),
                                 over({1.3f * x - 0.025f, i == 1 ? 0.035f : 0.07f, 0.15f}, 0.01f)};
    pony.add(tress(path, {0.036f, 0.02f}, {0, 1, 0.8f}), i == 1 ? "streak" : "mane",
             pony.add_spring("forelock" + std::to_string(i) + "_", pony.joint(Bone::head),
                             {path[1], path[3]}, {.radius_m = 0.008f, .stiffness = 2, .drag = 0.6f},
                             {colliders[0]}));
  }

  const std::vector<Vec3> tail{{0, 0.6f, -0.28f},  {0, 0.66f, -0.37f}, {0, 0.58f, -0.47f},
                               {0, 0.42f, -0.48f}, {0, 0.28f, -0.47f}, {0, 0.19f, -0.54f}};
  const SkinRule swing = pony.add_spring(
      "tail", pony.joint(Bone::hips), {tail.begin() + 1, tail.end()},
      {.radius_m = 0.05f, .stiffness = 0.8f, .drag = 0.35f, .gravity = -0.25f * y_axis},
      {colliders[2]});
  pony.add(tress(tail, {0.075f, 0.062f}, x_axis), "mane", swing);
  for (const float x : {-1.f, 1.f}) {
    std::vector<Vec3> stray(tail.begin(), tail.end() - 1);
    for (std::size_t i = 0; i < stray.size(); ++i)
      stray[i] += Vec3(0.03f * x, 0.005f, -0.012f * x) * std::sqrt(static_cast<float>(i));
    pony.add(tress(stray, {0.04f, 0.03f}, x_axis), "streak", swing);
  }
  pony.add(loft({{glm::mix(tail[0], tail[1], 0.35f), Vec2(0.052f), x_axis},
                 {glm::mix(tail[0], tail[1], 0.55f), Vec2(0.056f), x_axis}}),
           "accent", pony.rigid(Bone::hips));
}

void add_ears(Modeller& pony) {
  for (const Side side : both_sides) {
    const std::vector<Vec3> path{for_side(side, {0.085f, 0.99f, 0.225f}),
                                 for_side(side, {0.118f, 1.065f, 0.222f}),
                                 for_side(side, {0.132f, 1.15f, 0.228f})};
    const SkinRule skin = pony.add_spring(
        side == Side::left ? "leftEar" : "rightEar", pony.joint(Bone::head),
        {glm::mix(path[0], path[1], 0.4f), path[2]}, {.stiffness = 2.2f, .drag = 0.35f});
    const Vec3 facing = for_side(side, {0.4f, 0, 1});
    pony.add(tress(path, {0.042f, 0.022f}, facing), "coat", skin);
    pony.add_patch(tress({path[0] + facing * 0.014f, path[1] + facing * 0.015f,
                          glm::mix(path[1], path[2], 0.7f) + facing * 0.011f},
                         {0.023f, 0.011f}, facing),
                   "muzzle", skin);
  }
}

void add_face(Modeller& pony) {
  const auto surface = [](Vec2 place, float lift_m) {
    const float angle = place.x / 0.15f;
    return emerge(pony_head, {0, place.y, skull.z + 0.01f}, {std::sin(angle), 0, std::cos(angle)},
                  lift_m + (place.y < 0.83f ? 0.003f : 0.001f));
  };
  add_toon_face(pony, {.surface = surface,
                       .eye = {0.098f, 0.925f},
                       .eye_radii = {0.04f, 0.043f},
                       .lashes = 0.8f,
                       .brow_width_m = 0.006f,
                       .brow_colour = "mane",
                       .blush = {0.14f, 0.86f},
                       .mouth_y = 0.803f,
                       .mouth_size = 1.05f});
  const Vec3 centre(0, 0.822f, 0.405f);
  const auto on_muzzle = [&](Vec3 way, float lift_m) {
    return emerge(pony_head, centre, glm::normalize(way), lift_m);
  };
  pony.add_patch(sheet(28, 10,
                       [&](float u, float v) {
                         const float out = 1.3f * (1 - v);
                         return on_muzzle(
                             {std::sin(out) * std::cos(2 * pi * u),
                              std::sin(out) * std::sin(2 * pi * u) - 0.1f, std::cos(out)},
                             0.002f);
                       }),
                 "muzzle", pony.rigid(Bone::head));
  for (const Side side : both_sides)
    pony.add_patch(ellipsoid(on_muzzle(for_side(side, {0.42f, 0.3f, 1}), 0).position,
                             {0.007f, 0.009f, 0.006f}, 8),
                   "mane", pony.rigid(Bone::head));
}

}  // namespace

Avatar make_pony(const Look& look) {
  using enum Bone;
  Modeller pony("Pony", look,
                {{hips, {0, 0.54f, hind_z}},
                 {spine, {0, 0.54f, -0.08f}},
                 {chest, {0, 0.54f, 0.05f}},
                 {neck, {0, 0.62f, 0.15f}},
                 {Bone::head, {0, 0.79f, 0.21f}},
                 {left_upper_leg, {hoof_x, 0.49f, hind_z}},
                 {left_lower_leg, {hoof_x, 0.27f, hind_z - 0.03f}},
                 {left_foot, {hoof_x, 0.085f, hind_z}},
                 {left_upper_arm, {hoof_x, 0.49f, fore_z}},
                 {left_lower_arm, {hoof_x, 0.27f, fore_z + 0.004f}},
                 {left_hand, {hoof_x, 0.085f, fore_z}}});
  pony.avatar.four_legged = true;
  pony.add(carve(coat, {{-0.21f, 0, -0.36f}, {0.21f, 1.09f, 0.53f}}, 0.01f, 6000), "coat",
           coat_skin(pony));
  for (const Bone hoof : {left_foot, left_hand}) {
    const Vec3 under = flatten(pony.at(hoof));
    const auto shape = [&](Vec3 point) {
      return trim(rod(point, under + z_axis * 0.004f, 0.064f, under + y_axis * 0.08f, 0.054f),
                  std::abs(point.y - 0.034f) - 0.034f, 0.012f);
    };
    pony.add_pair(carve(shape, {under - Vec3(0.09f, 0.02f, 0.09f), under + 0.1f}, 0.006f, 300),
                  "hooves", pony.rigid(hoof));
  }
  add_face(pony);
  add_ears(pony);
  add_mane(pony);
  return std::move(pony.avatar);
}

}  // namespace baolero::cast
