#include "baolero/animate/constraint.hpp"

#include <algorithm>

namespace baolero {
namespace {

Quat full_rotation(const Skeleton& skeleton, const Constraint& constraint,
                   std::span<const Transform> pose) {
  const Joint& joint = skeleton.joints[constraint.joint];
  const Quat rest = joint.rest.rotation;
  if (constraint.kind == Constraint::Kind::aim) {
    const Mat4 to_parent = glm::inverse(model_matrix(skeleton, pose, joint.parent));
    const Vec3 source = to_parent * model_matrix(skeleton, pose, constraint.source)[3];
    return rotation_between(rest * constraint.axis, source - pose[constraint.joint].translation) *
           rest;
  }
  const Quat source = pose[constraint.source].rotation;
  const Quat undo = glm::inverse(skeleton.joints[constraint.source].rest.rotation);
  if (constraint.kind == Constraint::Kind::rotation) return rest * undo * source;
  const Quat change = glm::inverse(rest) * source * undo * rest;
  return rest * glm::angleAxis(twist_angle(change, constraint.axis), constraint.axis);
}

/// The joints whose rotations a constraint reads.
std::vector<int> inputs_of(const Skeleton& skeleton, const Constraint& constraint) {
  if (constraint.kind != Constraint::Kind::aim) return {constraint.source};
  std::vector<int> inputs;
  for (const int end : {constraint.joint, constraint.source})
    for (int joint = skeleton.joints[end].parent; joint != no_joint;
         joint = skeleton.joints[joint].parent)
      inputs.push_back(joint);
  return inputs;
}

}  // namespace

bool sort_constraints(const Skeleton& skeleton, std::vector<Constraint>& constraints) {
  std::vector<bool> waiting(skeleton.joints.size());
  for (const Constraint& constraint : constraints) waiting[constraint.joint] = true;
  for (std::span rest = constraints; !rest.empty();) {
    const auto blocked = std::ranges::stable_partition(rest, [&](const Constraint& constraint) {
      return std::ranges::none_of(inputs_of(skeleton, constraint),
                                  [&](int i) { return waiting[i]; });
    });
    if (blocked.size() == rest.size()) return false;
    for (const Constraint& ready : rest.first(rest.size() - blocked.size()))
      waiting[ready.joint] = false;
    rest = rest.last(blocked.size());
  }
  return true;
}

void apply_constraints(const Skeleton& skeleton, std::span<const Constraint> constraints,
                       std::span<Transform> pose) {
  for (const Constraint& constraint : constraints)
    pose[constraint.joint].rotation =
        glm::normalize(glm::slerp(skeleton.joints[constraint.joint].rest.rotation,
                                  full_rotation(skeleton, constraint, pose), constraint.weight));
}

}  // namespace baolero
