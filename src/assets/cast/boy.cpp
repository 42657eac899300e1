#include "person.hpp"

namespace baolero::cast {
namespace {

float hoodie(Vec3 point) {
  const Vec3 left = folded(point);
  const float chest = ball(point, {0, 0.945f, 0.002f}, {0.104f, 0.105f, 0.078f});
  const float belly = ball(point, {0, 0.785f, 0.004f}, {0.122f, 0.125f, 0.092f});
  const float shoulders = rod(left, {0, 1.02f, -0.004f}, 0.042f, {0.12f, 1.012f, 0}, 0.041f);
  const float sleeve =
      melt(rod(left, {0.12f, 1.012f, 0}, 0.041f, {0.3f, 1.012f, 0}, 0.04f),
           rod(left, {0.3f, 1.012f, 0}, 0.036f, {0.405f, 1.012f, 0}, 0.045f), 0.004f);
  return trim(melt(melt(melt(chest, belly, 0.06f), shoulders, 0.03f), sleeve, 0.006f),
              0.705f - point.y, 0.03f);
}

float hood(Vec3 point) {
  const float sack = ball(point, {0, 1.02f, -0.082f}, {0.082f, 0.062f, 0.048f});
  const float collar = melt(
      rod(folded(point), {0.008f, 1.025f, 0.058f}, 0.011f, {0.06f, 1.06f, 0.008f}, 0.021f),
      rod(folded(point), {0.06f, 1.06f, 0.008f}, 0.021f, {0.04f, 1.068f, -0.068f}, 0.026f), 0.008f);
  return melt(sack, collar, 0.02f);
}

void add_hoodie(Modeller& boy) {
  const SkinRule skin = trunk_skin(boy);
  boy.add(carve(hoodie, {{-0.48f, 0.67f, -0.13f}, {0.48f, 1.1f, 0.13f}}, 0.008f, 3000), "top",
          skin);
  boy.add(carve(hood, {{-0.12f, 0.93f, -0.16f}, {0.12f, 1.13f, 0.1f}}, 0.006f, 700), "trim",
          boy.rigid(Bone::upper_chest));
  boy.add(
      loft({{{0, 0.73f, 0.003f}, {0.112f, 0.083f}}, {{0, 0.69f, 0.003f}, {0.113f, 0.08f}}}, 1, 24),
      "trim", skin);
  boy.add_pair(loft({{{0.435f, 1.014f, 0}, Vec2(0.028f), y_axis},
                     {{0.468f, 1.015f, 0}, {0.025f, 0.023f}, y_axis}}),
               "trim", arm_skin(boy));

  const auto on_front = [](Vec2 place) { return emerge(hoodie, {place, 0}, z_axis, 0.0025f); };
  Material pocket = boy.look->material("top");
  pocket.name = "pocket";
  pocket.base_colour = glm::mix(pocket.base_colour, pocket.shade_colour, 0.55f);
  pocket.shade_colour *= 0.8f;
  pocket.outline_width = 0;
  add_shape(boy.avatar.mesh,
            sheet(8, 5,
                  [&](float u, float v) {
                    return on_front(
                        {(2 * u - 1) * (0.075f - 0.028f * ramp(0.3f, 1, v)), 0.745f + 0.075f * v});
                  }),
            pocket, skin);

  const int chest = boy.add_collider(Bone::chest, {0, 0.95f, -0.01f}, {0, 0.8f, 0}, 0.092f);
  for (const Side side : both_sides) {
    const std::vector<Vec3> path{for_side(side, {0.024f, 1.025f, 0.064f}),
                                 for_side(side, {0.028f, 0.975f, 0.088f}),
                                 for_side(side, {0.03f, 0.915f, 0.094f})};
    const SkinRule swing = boy.add_spring(
        side == Side::left ? "leftCord" : "rightCord", boy.joint(Bone::upper_chest), path,
        {.radius_m = 0.006f, .stiffness = 0.3f, .drag = 0.4f, .gravity = -0.4f * y_axis}, {chest});
    boy.add(
        loft({{path[0], Vec2(0.0035f)}, {path[1], Vec2(0.0035f)}, {path[2], Vec2(0.0035f)}}, 3, 6),
        "accent", swing);
    boy.add(ellipsoid(path[2], {0.007f, 0.011f, 0.007f}, 8), "accent", swing);
  }
}

void add_trousers(Modeller& boy) {
  const float x = boy.at(Bone::left_upper_leg).x;
  const auto trousers = [=](Vec3 point) {
    const Vec3 left = folded(point);
    const float leg =
        melt(rod(left, {x - 0.01f, 0.68f, 0}, 0.055f, {x + 0.002f, 0.39f, 0.003f}, 0.048f),
             rod(left, {x + 0.002f, 0.39f, 0.003f}, 0.046f, {x, 0.19f, 0}, 0.043f), 0.004f);
    return melt(leg, ball(point, {0, 0.69f, 0}, {0.098f, 0.075f, 0.071f}), 0.012f);
  };
  boy.add(carve(trousers, {{-0.15f, 0.12f, -0.1f}, {0.15f, 0.8f, 0.1f}}, 0.007f, 2000), "bottom",
          [&](Vec3 position) {
            const auto [thigh, shin, foot] = leg(position.x > 0 ? Side::left : Side::right);
            const float share =
                ramp(0.72f, 0.6f, position.y) *
                std::max(ramp(0, 0.035f, std::abs(position.x)), ramp(0.61f, 0.56f, position.y));
            return mix_skins(
                boy.rigid(Bone::hips)(position),
                skin_along({{boy.joint(shin), 0.335f}, {boy.joint(thigh), 0.435f}}, position.y),
                share);
          });
  boy.add_pair(loft({{{x, 0.185f, 0}, Vec2(0.047f)}, {{x, 0.15f, 0}, Vec2(0.045f)}}), "trim",
               leg_skin(boy));
  boy.add_pair(leg_shape(0.17f, 0.06f, 0.001f), "socks", leg_skin(boy));
}

void add_boys_hair(Modeller& boy) {
  add_scalp(boy);
  // The fringe sweeps from a parting on the left.
  add_lock(boy, {22, 2, 8, 101, 0.027f, -0.008f, 0.012f});
  add_lock(boy, {5, -20, 8, 92, 0.029f, 0, 0.01f});
  add_lock(boy, {-20, -43, 8, 96, 0.029f, 0.004f, 0.009f});
  add_lock(boy, {35, 26, 8, 86, 0.024f, 0, 0.008f});
  add_lock(boy, {45, 50, 8, 97, 0.028f, 0.004f, 0.01f});
  for (const float x : {-1.f, 1.f}) {
    add_lock(boy, {65 * x, 68 * x, 15, 125, 0.025f, -0.018f, 0.005f});
    for (const float round : {100.f, 122.f, 145.f, 168.f})
      add_lock(boy, {round * x, round * x, 45, 72 + round / 2.4f, 0.034f, -0.006f - round / 12000});
    for (const float round : {78.f, 108.f, 138.f, 166.f})
      add_lock(boy, {round * x, (round + 6) * x, 4, 80 + round / 8 + 4 * x, 0.038f, 0.03f, 0.008f},
               true);
    add_lock(boy, {95 * x, 105 * x, 0, 52 + 5 * x, 0.032f, 0.036f, 0.01f});
  }
  add_lock(boy, {180, 170, 0, 50, 0.032f, 0.04f, 0.01f});
}

}  // namespace

Avatar make_boy(const Look& look) {
  Modeller boy = begin_person("Boy", look);
  FaceLayout face = person_face();
  face.eye_radii = {0.03f, 0.027f};
  face.brow_width_m = 0.007f;
  face.mouth_size = 1.1f;
  add_toon_face(boy, face);
  add_boys_hair(boy);
  add_hoodie(boy);
  add_trousers(boy);
  add_shoes(boy, "trim", 1.15f);
  return std::move(boy.avatar);
}

}  // namespace baolero::cast
