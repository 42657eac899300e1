#include "handover.hpp"

#include <algorithm>

#include "baolero/animate/ik.hpp"

namespace baolero::dancing {

void clear_floor(const Proportions& body, HumanPose& pose) {
  const PosedBody posed = pose_body(body, pose);
  for (const Side side : both_sides) {
    const Bone toe = toes(side);
    const float ball_m = posed.positions[toe].y - body.rest[toe].y;
    const float droop = std::asin(std::clamp(-(posed.rotations[toe] * z_axis).y, 0.f, 1.f));
    const float bend = std::max(droop - std::max(ball_m, 0.f) / body.toe_m, 0.f);
    pose.rotations[toe] *= glm::angleAxis(-bend, x_axis);
    if (const float sunk_m = -std::min(ball_m, sole_of(body, posed, side).heel.y); sunk_m > 0)
      reach(body, pose, leg(side), knee_axis, posed.positions[leg(side).end] + y_axis * sunk_m);
  }
}

Handover::Handover(const PerformanceFrame& before, const PerformanceFrame& last, double step_s)
    : last_(last),
      first_(last.planted[Side::right] ? Side::left : Side::right),
      velocity_((last.pose.travel - before.pose.travel) / static_cast<float>(step_s)) {
  const PosedBody posed = pose_body(body_, last.pose);
  for (const Side side : both_sides) feet_[side] = posed.positions[leg(side).end];
  for (const Bone bone : all_bones)
    spins_[bone] = to_rotation_vector(last.pose.rotations[bone] *
                                      glm::conjugate(before.pose.rotations[bone])) /
                   static_cast<float>(step_s);
}

PerformanceFrame Handover::coasted() const {
  constexpr double braking_s = 0.06;
  const auto gone_s = static_cast<float>(braking_s * (1 - std::exp(-age_s_ / braking_s)));
  PerformanceFrame frame = last_;
  frame.pose.travel += velocity_ * gone_s;
  for (const Bone bone : all_bones)
    frame.pose.rotations[bone] =
        from_rotation_vector(spins_[bone] * gone_s) * frame.pose.rotations[bone];
  return frame;
}

PerformanceFrame Handover::next(double step_s, const PerformanceFrame& goal) {
  age_s_ += step_s;
  if (done()) return goal;
  const float share = ramp(0, duration_s, age_s_);
  const PerformanceFrame from = coasted();
  PerformanceFrame frame = blend(from, goal, share);
  for (const Bone bone : all_bones) {
    const Quat turn = goal.pose.rotations[bone] * glm::conjugate(from.pose.rotations[bone]);
    turns_[bone] = glm::dot(turn, turns_[bone]) < 0 ? -turn : turn;
    frame.pose.rotations[bone] =
        glm::normalize(glm::mix(no_rotation, turns_[bone], share) * from.pose.rotations[bone]);
  }
  step_feet(from, goal, frame);
  return frame;
}

void Handover::step_feet(const PerformanceFrame& from, const PerformanceFrame& goal,
                         PerformanceFrame& frame) const {
  constexpr float least_step_m = 0.03f;
  const PosedBody old = pose_body(body_, from.pose);
  const PosedBody wanted = pose_body(body_, goal.pose);
  const auto gone = static_cast<float>(age_s_ / duration_s);
  for (const Side side : both_sides) {
    const Bone foot = leg(side).end;
    Vec3 start = last_.planted[side] ? feet_[side] : old.positions[foot];
    start.y = std::max(start.y, std::min(feet_[side].y, body_.rest[foot].y));
    // From the air, both feet come down together.
    const bool waits = side != first_ && last_.planted[side];
    const float share = waits ? ramp(0.45f, 1, gone) : ramp(0, 0.55f, gone);
    const float stride_m = glm::distance(start, wanted.positions[foot]);
    const float lift_m = 0.06f * ramp(least_step_m, 0.25f, stride_m) * 4 * share * (1 - share);
    reach(body_, frame.pose, leg(side), knee_axis,
          blend(start, wanted.positions[foot], share) + y_axis * lift_m);
    if (share < 0.03f)
      frame.planted[side] = last_.planted[side];
    else
      frame.planted[side] = goal.planted[side] && (share > 0.97f || stride_m < least_step_m);
  }
}

}  // namespace baolero::dancing
