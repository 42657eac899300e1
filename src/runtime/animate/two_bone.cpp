#include <algorithm>

#include "baolero/animate/solvers.hpp"

namespace baolero {
namespace {

TwoBoneIk limb_ik(const Skeleton& skeleton, Limb limb, Vec3 hinge_axis) {
  const auto& joints = skeleton.humanoid;
  return {joints[limb.upper], joints[limb.lower], joints[limb.end], hinge_axis};
}

/// After Nicholas, "Soft IK": the last of the reach is approached but never used up.
float soften(float distance, float length, float softness) {
  const float soft = std::clamp(softness, 0.f, 1.f) * length;
  const float beyond = distance - (length - soft);
  if (beyond <= 0) return distance;
  return soft > 0 ? length - soft * std::exp(-beyond / soft) : length;
}

}  // namespace

TwoBoneIk arm_ik(const Skeleton& skeleton, Side side) {
  return limb_ik(skeleton, arm(side), elbow_axis(side));
}

TwoBoneIk leg_ik(const Skeleton& skeleton, Side side) {
  return limb_ik(skeleton, leg(side), knee_axis);
}

void solve(const TwoBoneIk& ik, const Poser& poser) {
  const Vec3 root = poser.position(ik.upper);
  const Vec3 upper = poser.position(ik.lower) - root;
  const Vec3 whole = poser.position(ik.end) - root;
  const float a = glm::length(upper);
  const float b = glm::distance(upper, whole);
  const Quat end_rotation = ik.rotation.value_or(poser.rotation(ik.end));
  const Vec3 was = direction_or(whole, direction_or(upper, -y_axis));
  const Vec3 way = direction_or(ik.target - root, was);

  if (a * b < 1e-10f) {
    poser.turn(ik.upper, rotation_between(was, way));
  } else {
    // A limb that is nearly straight says little of which way it bends, so the hinge decides.
    Vec3 out = reject(upper / a, was);
    out += 0.2f * ramp(0.15f, 0.05f, glm::length(out)) *
           glm::cross(was, poser.rotation(ik.upper) * ik.hinge_axis);
    out = rotation_from_axes(out, was) * x_axis;
    Vec3 wanted_out = rotation_between(was, way) * out;
    if (ik.pole) wanted_out = direction_or(reject(*ik.pole - root, way), wanted_out);

    const float reach = std::max(soften(glm::distance(ik.target, root), a + b, ik.softness),
                                 std::abs(a - b) + 1e-3f * std::min(a, b));
    const float along = (reach * reach + a * a - b * b) / (2 * reach);
    const Vec3 middle = way * along + wanted_out * std::sqrt(std::max(a * a - along * along, 0.f));
    poser.turn(ik.upper, rotation_from_axes(glm::cross(wanted_out, way), middle) *
                             glm::conjugate(rotation_from_axes(glm::cross(out, was), upper)));
    poser.turn(ik.lower,
               rotation_between(poser.position(ik.end) - root - middle, way * reach - middle));
  }
  poser.set_rotation(ik.end, end_rotation);
}

}  // namespace baolero
