#include "baolero/animate/ik.hpp"

#include <algorithm>
#include <cmath>

namespace baolero {

void reach(const Proportions& proportions, HumanPose& pose, Limb limb, Vec3 hinge_axis,
           Vec3 target) {
  constexpr float max_bend = 160 * degree;
  const PosedBody body = pose_body(proportions, pose);
  const Quat parent = body.rotations[parent_bone(limb.upper)];
  const Vec3 goal = glm::inverse(parent) * (target - body.positions[limb.upper]);
  const Vec3 upper_bone = proportions.offset(limb.lower);
  const Vec3 lower_bone = proportions.offset(limb.end);
  Quat& upper = pose.rotations[limb.upper];
  Quat& lower = pose.rotations[limb.lower];

  // A bend leaves the parts of the bones along the hinge as they are, as in bowed legs.
  const float along = glm::dot(upper_bone + lower * lower_bone, hinge_axis);
  const float a = glm::length(reject(upper_bone, hinge_axis));
  const float b = glm::length(reject(lower * lower_bone, hinge_axis));
  if (a * b > 0) {
    const float cosine = (glm::dot(goal, goal) - along * along - a * a - b * b) / (2 * a * b);
    const float bend = std::min(std::acos(std::clamp(cosine, -1.f, 1.f)), max_bend);
    const float current = angle_about(hinge_axis, upper_bone, lower * lower_bone);
    lower = glm::normalize(glm::angleAxis(bend - current, hinge_axis) * lower);
  }
  upper = glm::normalize(rotation_between(upper * (upper_bone + lower * lower_bone), goal) * upper);
  pose.rotations[limb.end] =
      glm::normalize(glm::inverse(parent * upper * lower) * body.rotations[limb.end]);
}

}  // namespace baolero
