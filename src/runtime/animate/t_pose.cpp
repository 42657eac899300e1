#include "baolero/animate/t_pose.hpp"

#include <algorithm>

namespace baolero {
namespace {

/// The axis that a direction nearly is, or else the direction.
Vec3 snap(Vec3 direction, float slack) {
  const Vec3 axis = glm::round(direction);
  return glm::length(axis) == 1 && angle_between(axis, direction) < slack ? axis : direction;
}

}  // namespace

Quat snap_to_axes(Quat rotation) {
  const auto nearest = [](Vec3 way) {
    const Vec3 size = glm::abs(way);
    const Vec3 other = size.y >= size.z ? y_axis : z_axis;
    const Vec3 axis = size.x >= std::max(size.y, size.z) ? x_axis : other;
    return glm::dot(axis, way) < 0 ? -axis : axis;
  };
  const Vec3 x = nearest(rotation * x_axis);
  return rotation_from_axes(x, nearest(reject(rotation * y_axis, x)));
}

Vec3 rest_position(const Skeleton& skeleton, Bone bone) {
  return rest_matrices(skeleton)[skeleton.humanoid[bone]][3];
}

Quat facing_turn(const Skeleton& skeleton, Vec3 up) {
  const Vec3 left = rest_position(skeleton, Bone::left_upper_leg) -
                    rest_position(skeleton, Bone::right_upper_leg);
  return glm::inverse(rotation_from_axes(snap(direction_or(left, x_axis), 5 * degree),
                                         snap(direction_or(up, y_axis), 15 * degree)));
}

void turn_rest(Skeleton& skeleton, Bone bone, Quat by) {
  Joint& joint = skeleton.joints[skeleton.humanoid[bone]];
  const Quat parent = rotation_of(model_matrix(skeleton, rest_pose(skeleton), joint.parent));
  joint.rest.rotation = glm::normalize(glm::inverse(parent) * by * parent * joint.rest.rotation);
}

Quat aim_rest(Skeleton& skeleton, Bone bone, Bone child, Vec3 way, float slack) {
  if (!skeleton.has(child)) return no_rotation;
  const Vec3 now = rest_position(skeleton, child) - rest_position(skeleton, bone);
  if (angle_between(now, way) <= slack) return no_rotation;
  turn_rest(skeleton, bone, rotation_between(now, way));
  return rotation_between(now, way);
}

void raise_arms(Skeleton& skeleton, float slack) {
  for (const Side side : both_sides) {
    const Vec3 out = x_axis * outward(side);
    const auto [upper_arm, forearm, hand] = arm(side);
    aim_rest(skeleton, upper_arm, forearm, out, slack);
    aim_rest(skeleton, forearm, hand, out, slack);
    aim_rest(skeleton, hand, finger_bone(side, 2, 0), out, 20 * degree);
    const Bone index = finger_bone(side, 1, 0);
    const Bone little = finger_bone(side, 4, 0);
    if (skeleton.has(index) && skeleton.has(little)) {
      const float roll = angle_about(
          out, rest_position(skeleton, index) - rest_position(skeleton, little), z_axis);
      if (std::abs(roll) > 30 * degree) turn_rest(skeleton, forearm, glm::angleAxis(roll, out));
    }
  }
}

void make_t_pose(Skeleton& skeleton, float slack) {
  raise_arms(skeleton, slack);
  for (const Side side : both_sides) {
    const auto [thigh, shin, foot] = leg(side);
    const Quat first = aim_rest(skeleton, thigh, shin, -y_axis, slack);
    const Quat second = aim_rest(skeleton, shin, foot, -y_axis, slack);
    turn_rest(skeleton, foot, glm::inverse(second * first));
  }
}

}  // namespace baolero
