#include "reference_pose.hpp"

#include <algorithm>

#include "baolero/animate/t_pose.hpp"
#include "baolero/core/filter.hpp"

namespace baolero {
namespace {

/// The joint whose rotation a bone takes.
int turning_joint(const Skeleton& skeleton, Bone bone) {
  const int own = skeleton.humanoid[bone];
  const auto parent_of = [&](Bone child) {
    return skeleton.joints[skeleton.humanoid[child]].parent;
  };
  for (const Side side : both_sides)
    for (const Limb limb : {arm(side), leg(side)})
      if (bone == limb.upper)
        return is_below(skeleton, parent_of(limb.lower), own) ? parent_of(limb.lower) : own;
  if (bone != Bone::hips) return own;
  // Daz, MMD and Character Creator hang the legs from a pelvis, which turns without the spine.
  int pelvis = parent_of(Bone::left_upper_leg);
  while (pelvis > own && !is_below(skeleton, skeleton.humanoid[Bone::right_upper_leg], pelvis))
    pelvis = skeleton.joints[pelvis].parent;
  const bool is_pelvis =
      is_below(skeleton, pelvis, own) && !is_below(skeleton, skeleton.humanoid[Bone::head], pelvis);
  return is_pelvis ? pelvis : own;
}

Vec3 between_sides(const PosedBody& body, Bone left) {
  return (body.positions[left] + body.positions[mirror_bone(left)]) / 2.f;
}

Vec3 span_of(const PosedBody& body, Bone bone) {
  return body.positions[bone] - body.positions[parent_bone(bone)];
}

bool is_symmetric(const PosedBody& body) {
  using enum Bone;
  constexpr float slack_share = 0.25f;
  const Vec3 left =
      direction_or(body.positions[left_upper_leg] - body.positions[right_upper_leg], x_axis);
  const float least = 0.02f * Proportions{body.positions}.leg_length_m();
  const Vec3 trunk = body.positions[head] - between_sides(body, left_upper_leg);
  return std::abs(glm::dot(trunk, left)) < slack_share * glm::length(trunk) &&
         std::ranges::all_of(
             std::array{left_lower_arm, left_hand, left_lower_leg, left_foot, left_toes},
             [&](Bone bone) {
               const Vec3 own = span_of(body, bone);
               return glm::distance(glm::reflect(own, left), span_of(body, mirror_bone(bone))) <
                      slack_share * glm::length(own) + least;
             });
}

/// The greatest bend of a knee or an elbow.
float greatest_bend(const PosedBody& body) {
  float most = 0;
  for (const Side side : both_sides)
    for (const Limb limb : {arm(side), leg(side)})
      most = std::max(most, angle_between(span_of(body, limb.lower), span_of(body, limb.end)));
  return most;
}

bool is_in_t_pose(const PosedBody& body) {
  constexpr float slack = 20 * degree;
  const Vec3 left = body.positions[Bone::left_upper_arm] - body.positions[Bone::right_upper_arm];
  return greatest_bend(body) < slack &&
         angle_between(span_of(body, Bone::left_lower_arm), left) < slack;
}

/// Whether every joint is bent as in some frame of the motion.
bool is_frame_of(std::span<const PosedBody> motion, const PosedBody& body) {
  constexpr float slack = 3 * degree;
  const auto bend = [](const PosedBody& of, Bone bone) {
    return glm::conjugate(of.rotations[parent_bone(bone)]) * of.rotations[bone];
  };
  return std::ranges::any_of(motion, [&](const PosedBody& frame) {
    return std::ranges::all_of(all_bones, [&](Bone bone) {
      return std::abs(glm::dot(bend(frame, bone), bend(body, bone))) > std::cos(slack / 2);
    });
  });
}

/// The rest, with the lengths that the motion gives the bones. Where bones do not hang from each
/// other, their translations are part of the motion, so the rest keeps its own.
Pose rest_with_lengths(const Recording& recording) {
  const Skeleton& skeleton = recording.skeleton;
  Pose rest = rest_pose(skeleton);
  const bool nested = std::ranges::all_of(all_bones, [&](Bone bone) {
    return bone == Bone::hips || !skeleton.has(bone) ||
           is_below(skeleton, skeleton.humanoid[bone],
                    skeleton.humanoid[present_parent(skeleton, bone)]);
  });
  if (!nested) return rest;
  Pose first = rest;
  recording.pose(0, first);
  for (std::size_t i = 0; i < rest.size(); ++i) first[i].rotation = rest[i].rotation;
  return first;
}

/// A skeleton of the humanoid's bones alone, which rests in this pose.
Skeleton skeleton_in(const Skeleton& skeleton, const PosedBody& body) {
  Skeleton made;
  for (const Bone bone : all_bones) {
    if (!skeleton.has(bone)) continue;
    Joint joint{.rest = {body.positions[bone], body.rotations[bone]}};
    if (bone != Bone::hips) {
      const Quat undo = glm::conjugate(body.rotations[parent_bone(bone)]);
      joint.parent = made.humanoid[present_parent(skeleton, bone)];
      joint.rest = {undo * span_of(body, bone), undo * body.rotations[bone]};
    }
    made.humanoid[bone] = static_cast<int>(made.joints.size());
    made.joints.push_back(joint);
  }
  return made;
}

PosedBody joints_at_rest(const Skeleton& skeleton) {
  std::vector<Mat4> spare(skeleton.joints.size());
  return joints_of(skeleton, rest_pose(skeleton), spare);
}

}  // namespace

PosedBody joints_of(const Skeleton& skeleton, std::span<const Transform> pose,
                    std::span<Mat4> spare) {
  to_model_space(skeleton, pose, spare);
  PosedBody joints;
  for (const Bone bone : all_bones) {
    const bool own = skeleton.has(bone);
    joints.positions[bone] =
        own ? Vec3(spare[skeleton.humanoid[bone]][3]) : joints.positions[parent_bone(bone)];
    joints.rotations[bone] = own ? rotation_of(spare[turning_joint(skeleton, bone)])
                                 : joints.rotations[parent_bone(bone)];
  }
  return joints;
}

bool is_standing(const PosedBody& joints) {
  using enum Bone;
  const auto& at = joints.positions;
  const Vec3 up = at[head] - between_sides(joints, left_upper_leg);
  const Vec3 shoulders = at[left_upper_arm] - at[right_upper_arm];
  return std::max({angle_between(at[left_upper_leg] - at[left_foot], up),
                   angle_between(at[right_upper_leg] - at[right_foot], up),
                   angle_between(at[left_upper_leg] - at[right_upper_leg], shoulders)}) <
         35 * degree;
}

bool looks_modelled(const PosedBody& joints) {
  const Vec3 up = joints.positions[Bone::head] - between_sides(joints, Bone::left_foot);
  return is_standing(joints) && is_symmetric(joints) &&
         angle_between(span_of(joints, Bone::left_lower_arm), up) > 45 * degree;
}

bool is_on_four_legs(const PosedBody& joints) {
  using enum Bone;
  constexpr float slack = 25 * degree;
  const Vec3 hind = between_sides(joints, left_upper_leg) - between_sides(joints, left_foot);
  const Vec3 fore = between_sides(joints, left_upper_arm) - between_sides(joints, left_hand);
  const Vec3 ground = between_sides(joints, left_hand) - between_sides(joints, left_foot);
  const Vec3 trunk = between_sides(joints, left_upper_arm) - between_sides(joints, left_upper_leg);
  const Vec3 left = joints.positions[left_upper_leg] - joints.positions[right_upper_leg];
  return is_symmetric(joints) && angle_between(hind, fore) < slack &&
         angle_between(ground, glm::cross(left, hind)) < slack &&
         angle_between(trunk, glm::cross(left, hind)) < slack && glm::dot(trunk, ground) > 0;
}

std::optional<PosedBody> find_modelled_pose(const Recording& recording,
                                            std::span<const PosedBody> motion) {
  const Skeleton& skeleton = recording.skeleton;
  std::vector<Mat4> spare(skeleton.joints.size());
  Pose pose = rest_with_lengths(recording);
  const PosedBody stored = joints_of(skeleton, pose, spare);
  if (!recording.rest_may_be_posed) {
    if (looks_modelled(stored) || is_on_four_legs(stored)) return stored;
    return std::nullopt;
  }
  constexpr float most_modelled_bend = 45 * degree;
  if (looks_modelled(stored) && greatest_bend(stored) < most_modelled_bend &&
      !is_frame_of(motion, stored))
    return stored;

  // Rigs from Maya and MotionBuilder, and those with the world's axes, rest with all angles at
  // zero.
  for (std::size_t i = 0; i < pose.size(); ++i)
    pose[i].rotation =
        i < recording.joint_orients.size() ? recording.joint_orients[i] : no_rotation;
  const PosedBody zeroed = joints_of(skeleton, pose, spare);
  if (looks_modelled(zeroed) || is_on_four_legs(zeroed)) return zeroed;
  if (looks_modelled(stored) && is_in_t_pose(stored)) return stored;
  return std::nullopt;
}

PosedBody to_reference_pose(const Skeleton& skeleton, const PosedBody& modelled) {
  Skeleton plain = skeleton_in(skeleton, modelled);
  const bool four_legged = is_on_four_legs(modelled);
  const Vec3 top =
      four_legged ? between_sides(modelled, Bone::left_upper_leg) : modelled.positions[Bone::head];
  turn_rest(plain, Bone::hips, facing_turn(plain, top - between_sides(modelled, Bone::left_foot)));
  if (!four_legged) make_t_pose(plain, 6 * degree);
  return joints_at_rest(plain);
}

std::optional<Vec3> find_sole_up(std::span<const PosedBody> motion, Side side, Bone bone) {
  // A foot is flat when its ankle is lowest under an upright shin.
  std::vector<const PosedBody*> standing;
  for (const PosedBody& body : motion)
    if (angle_between(-span_of(body, leg(side).end), y_axis) < 40 * degree)
      standing.push_back(&body);
  if (standing.empty()) return std::nullopt;
  std::ranges::sort(standing, {}, [&](auto* body) { return body->positions[leg(side).end].y; });
  standing.resize((standing.size() + 3) / 4);
  Vec3 up(0);
  for (int axis = 0; axis < 3; ++axis)
    up[axis] =
        percentile(tabulate(standing.size(),
                            [&](std::size_t i) {
                              return (glm::conjugate(standing[i]->rotations[bone]) * y_axis)[axis];
                            }),
                   0.5f);
  return up;
}

bool rests_on_four_legs(const Skeleton& skeleton) {
  return is_on_four_legs(joints_at_rest(skeleton));
}

void undo_stored_pose(Skeleton& skeleton) {
  const PosedBody stored = joints_at_rest(skeleton);
  if (looks_modelled(stored) || is_on_four_legs(stored)) return;
  const PosedBody rest = work_out_rest(skeleton, std::span(&stored, 1));
  for (const Bone bone : all_bones)
    if (skeleton.has(bone))
      turn_rest(skeleton, bone,
                rest.rotations[bone] * glm::conjugate(joints_at_rest(skeleton).rotations[bone]));
}

}  // namespace baolero
