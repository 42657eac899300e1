#include "contact_step.hpp"

#include <algorithm>

namespace baolero {
namespace {

struct GivingJoint {
  Bone bone;
  float give;  ///< How readily it turns, in radians for a unit of torque.
  float max_turn;
  Vec3 hinge_axis{0};  ///< Zero for a ball joint.
};

/// The first is the shift of the hips, in leg lengths. Limbs give way before the trunk does.
constexpr std::array<GivingJoint, std::tuple_size_v<Correction>> giving_joints{{
    {Bone::hips, 1, 100},
    {Bone::hips, 0.6f, 35 * degree},
    {Bone::spine, 0.3f, 15 * degree},
    {Bone::chest, 0.3f, 15 * degree},
    {Bone::neck, 2.5f, 30 * degree},
    {Bone::head, 2.5f, 25 * degree},
    {Bone::left_shoulder, 1.5f, 25 * degree},
    {Bone::right_shoulder, 1.5f, 25 * degree},
    {Bone::left_upper_arm, 4, 60 * degree},
    {Bone::right_upper_arm, 4, 60 * degree},
    {Bone::left_lower_arm, 10, 110 * degree, elbow_axis(Side::left)},
    {Bone::right_lower_arm, 10, 110 * degree, elbow_axis(Side::right)},
    {Bone::left_upper_leg, 2, 45 * degree},
    {Bone::right_upper_leg, 2, 45 * degree},
    {Bone::left_lower_leg, 5, 60 * degree, knee_axis},
    {Bone::right_lower_leg, 5, 60 * degree, knee_axis},
}};

/// The most force that one step uses. More would swing a limb past its goal.
constexpr float contact_pull = 0.1f;
constexpr float contact_push = 0.25f;
/// In leg lengths: a pad that is higher cannot be pushed under the floor in one step.
constexpr float pad_clearance = 0.1f;
constexpr float max_hinge_bend = 155 * degree;
/// A hinge that is farther than this from the end of its range cannot get there in one step.
constexpr float hinge_clearance = 30 * degree;
constexpr int contact_sweeps = 12;

/// The foot that a pad is part of, or else its own bone.
Bone end_of(const Pad& pad) {
  return pad.bone == Bone::left_toes || pad.bone == Bone::right_toes ? parent_bone(pad.bone)
                                                                     : pad.bone;
}

Quat world_rotation(const HumanPose& pose, Bone bone) {
  Quat rotation = pose.rotations[bone];
  while (bone != Bone::hips) {
    bone = parent_bone(bone);
    rotation = pose.rotations[bone] * rotation;
  }
  return rotation;
}

}  // namespace

HumanPose corrected(const HumanPose& pose, const Correction& correction, const HeldEnds& held) {
  HumanPose result = pose;
  result.travel += correction[0];
  for (std::size_t j = 1; j < correction.size(); ++j) {
    Quat& rotation = result.rotations[giving_joints[j].bone];
    rotation = from_rotation_vector(correction[j]) * rotation;
  }
  for (const Side side : both_sides)
    for (const Limb limb : {arm(side), leg(side)}) {
      if (held[limb.end] <= 0) continue;
      const Quat kept =
          glm::conjugate(world_rotation(result, limb.lower)) * world_rotation(pose, limb.end);
      result.rotations[limb.end] = blend(pose.rotations[limb.end], kept, held[limb.end]);
    }
  return result;
}

ContactStep::ContactStep(const Proportions& proportions, const BodyShape& shape)
    : proportions_(&proportions), shape_(&shape), leg_m_(proportions.leg_length_m()) {
  for (std::size_t j = 1; j < giving_joints.size(); ++j) {
    const Bone bone = giving_joints[j].bone;
    const bool missing = bone != Bone::hips && proportions.offset(bone) == Vec3(0);
    if (!missing && shape.suppleness[bone] > 0) joint_of_[bone] = j;
  }
}

void ContactStep::add_point(const PosedBody& body, Bone bone, Vec3 point, Vec3 way,
                            float distance_m, float pull) {
  Constraint& made = constraints_.emplace_back(distance_m / leg_m_, pull);
  made.terms[made.count++] = {0, way};
  for (;; bone = parent_bone(bone)) {
    if (const std::size_t joint = joint_of_[bone]; joint > 0) {
      Vec3 slope = glm::cross(point - body.positions[bone], way) / leg_m_;
      if (giving_joints[joint].hinge_axis != Vec3(0)) {
        const Vec3 axis = body.rotations[parent_bone(bone)] * giving_joints[joint].hinge_axis;
        slope = axis * glm::dot(slope, axis);
      }
      made.terms[made.count++] = {joint, slope};
    }
    if (bone == Bone::hips) break;
  }
}

/// Every pad is pushed out of the floor, and the lowest of a part that bears weight is pulled to
/// it.
void ContactStep::add_pads(const PerformanceFrame& frame, const PosedBody& body,
                           const HeldEnds& held, std::span<const JointSpot> spots) {
  const auto& pads = shape_->pads;
  lows_.clear();
  for (const Pad& pad : pads) lows_.push_back(pad.lowest_point(body));
  const auto is_lowest_of_part = [&](std::size_t i) {
    for (std::size_t k = 0; k < pads.size(); ++k)
      if (lows_[k].y < lows_[i].y && pads[k].support == pads[i].support &&
          (pads[i].support || end_of(pads[k]) == end_of(pads[i])))
        return false;
    return true;
  };
  for (std::size_t i = 0; i < pads.size(); ++i) {
    const Bone bone = end_of(pads[i]);
    if (std::ranges::contains(spots, bone, &JointSpot::bone)) continue;
    const auto& support = pads[i].support;
    const bool bears = support ? frame.supported[*support]
                               : frame.planted[bone == Bone::left_foot ? Side::left : Side::right];
    const bool pulled = bears && is_lowest_of_part(i);
    if (pulled || lows_[i].y < pad_clearance * leg_m_)
      add_point(body, bone, blend(lows_[i], body.positions[bone], held[bone]), y_axis, lows_[i].y,
                pulled ? contact_pull : 0);
  }
}

void ContactStep::add_hinge_stops(const HumanPose& pose, const PosedBody& body) {
  for (const Side side : both_sides)
    for (const Limb limb : {arm(side), leg(side)}) {
      const std::size_t joint = joint_of_[limb.lower];
      if (joint == 0) continue;
      const Vec3 axis = giving_joints[joint].hinge_axis;
      const float bend =
          wrap_angle(angle_about(axis, proportions_->offset(limb.lower),
                                 pose.rotations[limb.lower] * proportions_->offset(limb.end)),
                     max_hinge_bend / 2);
      const float room = std::min(bend, max_hinge_bend - bend);
      if (room > hinge_clearance) continue;
      Constraint& stop = constraints_.emplace_back(std::max(room, 0.f));
      stop.terms[stop.count++] = {
          joint, body.rotations[limb.upper] * (bend < max_hinge_bend / 2 ? axis : -axis)};
    }
}

/// Returns the change, in world axes. A joint stiffens as it nears its greatest turn.
Correction ContactStep::solve(const Correction& so_far) {
  constexpr float least_give_share = 0.02f;
  std::array<float, giving_joints.size()> gives{1};
  for (std::size_t j = 1; j < gives.size(); ++j) {
    const auto& [bone, give, max_turn, axis] = giving_joints[j];
    const float used = glm::length(so_far[j]) / max_turn;
    gives[j] = give * shape_->suppleness[bone] * std::max(1 - used * used, least_give_share);
  }
  for (Constraint& constraint : constraints_)
    for (const auto& [joint, slope] : std::span(constraint.terms).first(constraint.count))
      constraint.give += gives[joint] * glm::dot(slope, slope);

  Correction change{};
  for (int sweep = 0; sweep < contact_sweeps; ++sweep)
    for (Constraint& constraint : constraints_) {
      const auto terms = std::span(constraint.terms).first(constraint.count);
      float distance = constraint.distance;
      for (const auto& [joint, slope] : terms) distance += glm::dot(slope, change[joint]);
      const float force = std::clamp(constraint.force - distance / constraint.give,
                                     -constraint.max_pull, contact_push);
      if (force == constraint.force) continue;
      for (const auto& [joint, slope] : terms)
        change[joint] += slope * (gives[joint] * (force - constraint.force));
      constraint.force = force;
    }
  return change;
}

void ContactStep::improve(const PerformanceFrame& frame, const HeldEnds& held,
                          std::span<const JointSpot> spots, Correction& correction) {
  const HumanPose pose = corrected(frame.pose, correction, held);
  const PosedBody body = pose_body(*proportions_, pose);
  constraints_.clear();
  for (const auto& [bone, spot] : spots)
    for (const Vec3 axis : {x_axis, z_axis, y_axis}) {
      // The way points at the spot, so that it is drawn there with the weaker force.
      const float miss_m = glm::dot(body.positions[bone] - spot, axis);
      const bool reversed = axis != y_axis && miss_m < 0;
      add_point(body, bone, body.positions[bone], reversed ? -axis : axis,
                reversed ? -miss_m : miss_m, contact_pull);
    }
  add_pads(frame, body, held, spots);
  add_hinge_stops(pose, body);

  const Correction change = solve(correction);
  correction[0] += change[0];
  for (std::size_t j = 1; j < change.size(); ++j) {
    const Bone bone = giving_joints[j].bone;
    correction[j] += bone == Bone::hips
                         ? change[j]
                         : glm::conjugate(body.rotations[parent_bone(bone)]) * change[j];
  }
}

}  // namespace baolero
