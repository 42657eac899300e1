#include "baolero/animate/foot_ik.hpp"

#include <algorithm>

#include "baolero/animate/solvers.hpp"

namespace baolero {
namespace {

struct Ground {
  const FootIk* ik;
  float floor_m;  ///< Of the flat floor that the pose was made for.
  float leg_m;

  float limited(float height_m) const {
    const float most_m = ik->max_step * leg_m;
    return std::isnan(height_m) ? floor_m
                                : std::clamp(height_m, floor_m - most_m, floor_m + most_m);
  }

  float under(Vec3 point) const { return limited(ik->height_at(point)); }

  /// A slope that is too steep is the edge of a step, and counts as level.
  Quat tilt(Vec3 point) const {
    const float span_m = 0.08f * leg_m;
    const auto fall = [&](Vec3 way) {
      return under(point - way * span_m) - under(point + way * span_m);
    };
    const Vec3 normal(fall(x_axis), 2 * span_m, fall(z_axis));
    return scale_rotation(rotation_between(y_axis, normal),
                          ramp(1.4f * ik->max_slope, ik->max_slope, angle_between(y_axis, normal)));
  }
};

/// `sole` is the heel and the tip, from the ankle at rest.
void aim_foot(TwoBoneIk& limb, const Poser& poser, const Ground& ground, float level_m,
              const std::array<Vec3, 2>& sole) {
  const Vec3 ankle = poser.position(limb.end);
  const Quat turned = poser.rotation(limb.end);
  const float lift_m =
      ankle.y + std::min((turned * sole[0]).y, (turned * sole[1]).y) - ground.floor_m;
  const Quat tilt = scale_rotation(ground.tilt(ankle), ramp(0.15f, 0.02f, lift_m / ground.leg_m));
  limb.rotation = tilt * turned;
  limb.target = ankle + y_axis * (level_m - ground.floor_m);
  // Near the ground it rests on whichever end of the sole meets it first.
  float clear_m = std::numeric_limits<float>::max();
  for (const Vec3 end : sole) {
    const Vec3 point = limb.target + tilt * turned * end;
    clear_m = std::min(clear_m, point.y - ground.under(point));
  }
  limb.target.y += std::max(std::min(lift_m, 0.f) - clear_m, 0.f);
}

}  // namespace

void solve(FootIk& ik, const Poser& poser, const Proportions& proportions, bool four_legged,
           float step_s) {
  if (!ik.height_at) return;
  const Skeleton& skeleton = *poser.skeleton;
  const float scale = poser.place.scale.y;
  const Ground ground{&ik, poser.place.translation.y, scale * proportions.leg_length_m()};
  std::array limbs{leg_ik(skeleton, Side::left), leg_ik(skeleton, Side::right),
                   arm_ik(skeleton, Side::left), arm_ik(skeleton, Side::right)};
  if (four_legged)  // A hock points back, and a foreleg's knee forward.
    for (std::size_t i = 0; i < limbs.size(); ++i) limbs[i].hinge_axis = i < 2 ? -x_axis : x_axis;
  const Vec3 ankle = proportions.rest[Bone::left_foot];
  const float tip_m = proportions.rest[Bone::left_toes].z - ankle.z + proportions.toe_m;
  const std::array sole{scale * Vec3(0, -ankle.y, -proportions.heel_m),
                        scale * Vec3(0, -ankle.y, tip_m)};

  const auto used = std::span(limbs).first(four_legged ? 4 : 2);
  float rise_m = std::numeric_limits<float>::max();
  for (std::size_t i = 0; TwoBoneIk& limb : used) {
    const Vec3 foot = poser.position(limb.end);
    const float found_m = ground.under(foot);
    std::optional<float>& level_m = ik.levels_m[i++];
    level_m = ground.limited(std::lerp(found_m, level_m.value_or(found_m),
                                       std::exp2(-step_s / std::max(ik.half_life_s, 1e-6f))));
    aim_foot(limb, poser, ground, *level_m, sole);
    rise_m = std::min(rise_m, limb.target.y - foot.y);
  }
  poser.shift(skeleton.humanoid[Bone::hips], y_axis * rise_m);
  for (const TwoBoneIk& limb : used) solve(limb, poser);
}

}  // namespace baolero
