#include <algorithm>
#include <cmath>

#include "tailor.hpp"

namespace baolero::cast {
namespace {

/// The outside of a jacket. It is a closed solid, which the neck, hands and hips come out of.
class JacketForm {
 public:
  JacketForm(const Tailor& tailor, float hem_y_m)
      : shoulder(tailor.at(Bone::left_upper_arm)),
        elbow(tailor.at(Bone::left_lower_arm)),
        wrist(glm::mix(elbow, tailor.at(Bone::left_hand), 0.8f)),
        hem_y(hem_y_m),
        size_(tailor.size) {
    using enum Bone;
    const float ease_m = 0.009f * size_;
    arm_m = tailor.radius_m(left_upper_arm, left_lower_arm, 0.55f) + ease_m;
    const float taper_m = std::min(0.12f * arm_m, 0.4f * glm::distance(shoulder, elbow));
    cuff_m = std::clamp(tailor.radius_m(left_lower_arm, left_hand, 0.5f) + ease_m, arm_m - taper_m,
                        arm_m + 2 * taper_m);
    armpit_y = std::max(shoulder.y - 1.6f * arm_m, std::lerp(hem_y, shoulder.y, 0.4f));
    for (std::size_t i = 0; i < girths_.size(); ++i)
      girths_[i] = tailor.girth(std::lerp(hem_y, armpit_y, i / last_level)).grown(ease_m);
    // Cloth spans the hollows.
    for (int pass = 0; pass < 6; ++pass)
      for (std::size_t i = 1; i + 1 < girths_.size(); ++i)
        girths_[i] = between(girths_[i], between(girths_[i - 1], girths_[i + 1], 0.5f), 0.3f);
    const Vec3 slope(0.7f * shoulder.x, shoulder.y, shoulder.z);
    top_y = shoulder.y + ease_m +
            std::clamp(tailor.reach_m(slope, y_axis, {hips}).value_or(0), arm_m, 1.25f * arm_m);
  }

  Girth girth(float y_m) const {
    const float level = std::clamp((y_m - hem_y) / (armpit_y - hem_y), 0.f, 1.f) * last_level;
    const auto below = static_cast<std::size_t>(std::min(level, last_level - 1));
    return between(girths_[below], girths_[below + 1], level - below);
  }

  float sleeve(Vec3 point) const {
    const Vec3 left = folded(point);
    const Vec3 way = glm::normalize(wrist - elbow);
    const Vec3 collar(0, top_y - arm_m, shoulder.z);
    return std::min({rod(left, collar, arm_m, shoulder, arm_m),
                     rod(left, shoulder, arm_m, elbow, cuff_m),
                     trim(rod(left, elbow, cuff_m, wrist, cuff_m), glm::dot(left - wrist, way),
                          0.015f * size_)});
  }

  float operator()(Vec3 point) const {
    const Girth slice = girth(point.y);
    const Vec3 radii(slice.side_m, top_y - armpit_y, slice.depth_m());
    const float rise = std::max(point.y - armpit_y, 0.f);
    const float middle = std::lerp(slice.middle_m(), shoulder.z, ramp(0, 1.5f * radii.y, rise));
    const Vec3 powers =
        glm::pow(glm::abs(Vec3(point.x, rise, point.z - middle)) / radii, Vec3(Girth::squareness));
    const float trunk = (std::pow(powers.x + powers.y + powers.z, 1 / Girth::squareness) - 1) *
                        std::min({radii.x, radii.y, radii.z});
    return trim(melt(trunk, sleeve(point), 0.014f * size_), hem_y - point.y, 0.008f * size_);
  }

  Vec3 shoulder, elbow, wrist;
  float hem_y, armpit_y = 0, top_y = 0;
  float arm_m = 0, cuff_m = 0;

 private:
  static constexpr float last_level = 7;

  float size_;
  std::array<Girth, 8> girths_;
};

SkinRule jacket_skin(const Tailor& tailor, const JacketForm& form) {
  return [&tailor, &form, trunk = tailor.trunk()](Vec3 position) {
    const auto [upper, lower, hand] = arm(position.x > 0 ? Side::left : Side::right);
    const float out_m = std::abs(position.x);
    const Skin sleeve = skin_along({{tailor.made.joint(upper), form.elbow.x - form.arm_m},
                                    {tailor.made.joint(lower), form.elbow.x + form.arm_m}},
                                   out_m);
    return mix_skins(trunk(position), sleeve,
                     ramp(form.shoulder.x - form.arm_m, form.shoulder.x + form.arm_m, out_m) *
                         ramp(2 * form.arm_m, 0.35f * form.arm_m, form.sleeve(position)));
  };
}

void add_jacket_front(Tailor& tailor, const JacketForm& form, const SkinRule& skin, bool of_coat) {
  const float size = tailor.size;
  const auto on_front = [&](float x_m, float y_m, float lift) {
    const float z_m = std::lerp(form.girth(y_m).middle_m(), form.shoulder.z,
                                ramp(form.armpit_y, form.top_y, y_m));
    return emerge(form, {x_m, y_m, z_m}, z_axis, lift * size);
  };
  const float low_m = form.hem_y + 0.012f * size;
  const float high_m = form.top_y - 0.012f * size;
  tailor.add(sheet(1, 16,
                   [&](float u, float v) {
                     return on_front((u - 0.5f) * (of_coat ? 0.004f : 0.022f) * size,
                                     std::lerp(low_m, high_m, v), 0.0025f);
                   }),
             of_coat ? &Garment::accent : &Garment::trim, skin, false);
  const int buttons = of_coat ? 3 : 4;
  for (int i = 0; i < buttons; ++i) {
    for (const float x : of_coat ? std::vector{-0.026f, 0.026f} : std::vector{0.f}) {
      const Vec3 place =
          on_front(x * size, std::lerp(low_m, high_m, (i + 0.6f) / (buttons + 0.6f)), 0.003f)
              .position;
      tailor.add(ellipsoid(place, Vec3(0.008f, 0.008f, 0.004f) * size, 9), &Garment::accent, skin,
                 false);
    }
  }
  if (of_coat) return;
  const Shape pocket = sheet(1, 4, [&](float u, float v) {
    return on_front(form.girth(low_m).side_m * (0.72f - 0.2f * v) + 0.012f * size * u,
                    low_m + (0.04f + 0.06f * v) * size, 0.0025f);
  });
  tailor.add(pocket, &Garment::trim, skin, false);
  tailor.add(mirror(pocket), &Garment::trim, skin, false);
}

void add_collar(Tailor& tailor, const JacketForm& form, bool hooded) {
  const float size = tailor.size;
  const float radius_m =
      std::clamp(tailor.radius_m(Bone::neck, Bone::head, 0.5f), 0.02f * size, 0.06f * size) +
      0.018f * size;
  const Vec3 middle(0, form.top_y - 0.003f * size, tailor.at(Bone::neck).z + 0.004f * size);
  const auto loop = [&](float around) {
    const float ahead = std::cos(2 * pi * around);
    return middle + radius_m * Vec3(1.08f * std::sin(2 * pi * around), -0.2f * ahead, ahead);
  };
  tailor.add(band(loop, y_axis, Vec2(0.013f, 0.017f) * size), &Garment::trim, tailor.trunk());
  if (!hooded) return;
  const Vec3 sack =
      emerge(form, {0, form.shoulder.y - 0.01f * size, form.shoulder.z}, -z_axis).position;
  tailor.add(ellipsoid(sack, Vec3(0.075f, 0.06f, 0.036f) * size), &Garment::main, tailor.trunk());
}

}  // namespace

void cut_jacket(Tailor& tailor, bool hooded, float hem_y_m) {
  const float size = tailor.size;
  const JacketForm form(tailor, hem_y_m);
  const SkinRule skin = jacket_skin(tailor, form);
  Bounds box;
  for (const Side side : both_sides) {
    box.add(for_side(side, form.wrist) + form.cuff_m);
    box.add(for_side(side, form.wrist) - form.cuff_m);
  }
  for (int i = 0; i < 32; ++i) {
    const float y_m = std::lerp(hem_y_m, form.top_y, std::floor(i / 4.f) / 7);
    box.add(form.girth(y_m).point(i / 4.f, y_m));
  }
  const Vec3 room(form.arm_m + 0.03f * size);
  const float cell_m = std::max(0.008f * size, glm::length(box.size()) / 200);
  tailor.add(carve(form, {box.low - room, box.high + room}, cell_m, 2800), &Garment::main, skin);

  const Vec3 way = glm::normalize(form.wrist - form.elbow);
  const Shape cuff =
      loft({{form.wrist - way * 0.012f * size, Vec2(form.cuff_m + 0.002f * size), y_axis},
            {form.wrist + way * 0.014f * size, Vec2(form.cuff_m * 0.92f), y_axis}},
           2, 16);
  tailor.add(cuff, &Garment::trim, skin);
  tailor.add(mirror(cuff), &Garment::trim, skin);
  const auto hem = [&](float around) {
    return form.girth(hem_y_m).grown(-0.003f * size).point(around, hem_y_m + 0.008f * size);
  };
  if (!hooded) tailor.add(band(hem, y_axis, Vec2(0.008f, 0.02f) * size), &Garment::trim, skin);
  add_jacket_front(tailor, form, skin, hooded);
  add_collar(tailor, form, hooded);
}

}  // namespace baolero::cast
