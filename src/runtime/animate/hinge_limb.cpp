#include "baolero/animate/hinge_limb.hpp"

#include <algorithm>

#include "baolero/core/filter.hpp"

namespace baolero {

std::vector<LimbAngles> solve_hinge_limb(const LimbAnatomy& anatomy,
                                         const std::vector<LimbTarget>& targets, float fps) {
  const Vec3 fold = glm::cross(anatomy.hinge_axis, anatomy.rest);
  const float mid_twist = (anatomy.min_twist + anatomy.max_twist) / 2;
  const float half_range = anatomy.max_twist - mid_twist;
  std::vector<Quat> swings;
  std::vector<float> twists;
  std::vector<float> weights;
  for (const LimbTarget& target : targets) {
    swings.push_back(rotation_between(anatomy.mid_range, glm::max(target.upper, anatomy.least)) *
                     rotation_between(anatomy.rest, anatomy.mid_range));
    const Vec3 folded =
        reject(glm::inverse(swings.back()) * (target.lower + target.fold_hint), anatomy.rest);
    const float twist = wrap_angle(angle_about(anatomy.rest, fold, folded), mid_twist);
    // A hinge that seems to fold backwards is a straight one, and says nothing of the twist.
    const float weight =
        ramp(0.1f, 0.55f, glm::length(folded)) *
        ramp(std::min(half_range + 70 * degree, pi), half_range, std::abs(twist - mid_twist));
    constexpr float pull_to_rest = 0.01f;
    weights.push_back(weight + pull_to_rest);
    twists.push_back(std::clamp(twist, anatomy.min_twist, anatomy.max_twist) * weight /
                     weights.back());
  }
  twists = kalman_smooth(twists, fps, 6, weights);

  return tabulate(targets.size(), [&](std::size_t t) {
    const float twist = std::clamp(twists[t], anatomy.min_twist, anatomy.max_twist);
    const Quat upper = swings[t] * glm::angleAxis(twist, anatomy.rest);
    const Vec3 lower = glm::inverse(upper) * targets[t].lower;
    const float bend =
        std::min(std::atan2(std::max(glm::dot(lower, fold), 0.f), glm::dot(lower, anatomy.rest)),
                 anatomy.max_bend);
    // What the hinge could not do, the whole limb makes up, so that its end is still right.
    const Vec3 reached = anatomy.rest + glm::angleAxis(bend, anatomy.hinge_axis) * anatomy.rest;
    const float long_enough = ramp(0.5f, 1.2f, glm::length(anatomy.rest + lower));
    const Quat fix = scale_rotation(rotation_between(reached, anatomy.rest + lower), long_enough);
    return LimbAngles{glm::normalize(upper * fix), bend};
  });
}

}  // namespace baolero
