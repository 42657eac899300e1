#include <algorithm>

#include "joint_search.hpp"

namespace baolero::loading {
namespace {

std::vector<Bone> bones_of_finger(Side side, int finger) {
  return {finger_bone(side, finger, 0), finger_bone(side, finger, 1), finger_bone(side, finger, 2)};
}

/// For a joint below a hand. One with no finger's name may be any finger, if it starts a chain.
std::vector<Bone> finger_bones_like(const JointSearch& joints, int joint, Side side) {
  const JointName& name = joints.name(joint);
  if (name.has(Term::metacarpal) || name.has(Term::tip) || joints.holds_bone(joint)) return {};
  for (int finger = 0; finger < std::ssize(finger_terms); ++finger)
    if (name.has(finger_terms[finger])) return bones_of_finger(side, finger);
  const auto is_named_child = [&](int other) {
    return joints.parent(other) == joint && !joints.skeleton().joints[other].name.empty();
  };
  if (joints.parent(joint) != joints.at(arm(side).end) || joints.all(is_named_child).empty())
    return {};
  return {finger_bone(side, 1, 0), finger_bone(side, 2, 0), finger_bone(side, 3, 0),
          finger_bone(side, 4, 0)};
}

/// The optional bones that a joint's name and place suggest.
std::vector<Bone> bones_like(const JointSearch& joints, int joint) {
  for (const Side side : both_sides)
    if (is_below(joints.skeleton(), joint, joints.at(arm(side).end)))
      return finger_bones_like(joints, joint, side);
  const JointName& name = joints.name(joint);
  if (const std::optional<Side> side = name.side()) {
    if (name.has(Term::shoulder)) return {shoulder(*side)};
    if (name.has(Term::toes)) return {toes(*side)};
    if (name.has(Term::finger) || name.has(Term::thumb))
      return finger_bones_like(joints, joint, *side);
    if (name.has(Term::eye)) return {*side == Side::left ? Bone::left_eye : Bone::right_eye};
    return {};
  }
  if (name.has(Term::neck)) return {Bone::neck};
  if (name.has(Term::jaw)) return {Bone::jaw};
  return name.has(Term::spine) ? std::vector{Bone::chest} : std::vector<Bone>{};
}

}  // namespace

void warn_of_unmapped(Draft& draft, const JointSearch& joints, const BoneMap& given) {
  const Skeleton& skeleton = joints.skeleton();
  const auto is_wanted = [&](Bone bone) {
    // A VRM's author leaves out the eyes and the jaw on purpose, to move them by expressions.
    const bool of_face = parent_bone(bone) == Bone::head;
    return !skeleton.has(bone) && !given.contains(bone) && !(draft.is_vrm && of_face);
  };
  const std::vector<int> unmapped = joints.all([&](int joint) {
    return !joints.is_mapped(joint) && joints.carries_skin(joint) &&
           !is_below(skeleton, joints.at(Bone::hips), joint) &&
           std::ranges::any_of(bones_like(joints, joint), is_wanted);
  });
  if (unmapped.empty()) return;
  draft.warn("these joints look like bones of the humanoid, but are not mapped: " +
             list_joints(skeleton, unmapped) + ". Name them with " + bone_map_flag(draft) +
             " FILE");
}

}  // namespace baolero::loading
