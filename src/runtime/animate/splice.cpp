#include "baolero/animate/splice.hpp"

#include <algorithm>

#include "baolero/animate/body_shape.hpp"
#include "baolero/animate/ik.hpp"

namespace baolero {
namespace {

/// In leg lengths a second. A body that is faster is going somewhere, and keeps its way.
constexpr float walking_pace = 0.5f;

/// One end of a join: its frame, and how that is changing each second.
struct JoinEnd {
  PerformanceFrame frame;
  Vec3 velocity{0};
  PerBone<Vec3> spins;

  JoinEnd(const Performance& part, bool last) {
    const auto& frames = part.frames;
    const std::size_t apart = std::min<std::size_t>(frames.size() - 1, std::lround(part.fps / 30));
    const HumanPose& from = frames[last ? frames.size() - 1 - apart : 0].pose;
    const HumanPose& to = frames[last ? frames.size() - 1 : apart].pose;
    const float per_s = part.fps / std::max<std::size_t>(apart, 1);
    frame = last ? frames.back() : frames.front();
    velocity = (to.travel - from.travel) * per_s;
    for (const Bone bone : all_bones)
      spins[bone] =
          to_rotation_vector(to.rotations[bone] * glm::conjugate(from.rotations[bone])) * per_s;
  }

  float heading() const { return heading_of(frame.pose.rotations[Bone::hips]); }

  /// The frame carried on for a time, before or after, in which its limbs come to rest.
  PerformanceFrame coasted(float time_s) const {
    constexpr float coast_s = 0.1f;
    const float slowed_s = coast_s * std::tanh(time_s / coast_s);
    PerformanceFrame moved = frame;
    moved.pose.travel += flatten(velocity) * time_s + y_axis * velocity.y * slowed_s;
    for (const Bone bone : all_bones)
      moved.pose.rotations[bone] =
          from_rotation_vector(spins[bone] * slowed_s) * frame.pose.rotations[bone];
    return moved;
  }
};

/// Longer for poses that are farther apart.
float join_duration_s(const JoinEnd& from, const JoinEnd& to) {
  HumanPose start = to.frame.pose;
  start.travel = Vec3(from.frame.pose.travel.x, start.travel.y, from.frame.pose.travel.z);
  const PosedBody a = pose_body(human_proportions(), from.frame.pose);
  const PosedBody b = pose_body(human_proportions(), start);
  float most_m = 0;
  for (const Bone bone : all_bones)
    most_m = std::max(most_m, glm::distance(a.positions[bone], b.positions[bone]));
  return std::min(0.3f + 0.4f * most_m, 1.f);
}

/// The foot that is in the air or behind steps first, while the other bears the body.
void step_across(const JoinEnd& from, const JoinEnd& to, float share, PerformanceFrame& frame) {
  const Proportions adult = human_proportions();
  const PosedBody a = pose_body(adult, from.frame.pose);
  const PosedBody b = pose_body(adult, to.frame.pose);
  const auto hurry = [&](Side side) {
    const Bone foot = leg(side).end;
    return !from.frame.planted[side] - !to.frame.planted[side] +
           glm::dot(b.positions[Bone::hips] - a.positions[Bone::hips], -a.positions[foot]);
  };
  const Side first = hurry(Side::left) >= hurry(Side::right) ? Side::left : Side::right;
  for (const Side side : both_sides) {
    const Bone foot = leg(side).end;
    const bool starts_down = from.frame.planted[side];
    const bool ends_down = to.frame.planted[side];
    const float own = ramp(side != first && starts_down ? 0.45f : 0,
                           side == first && ends_down ? 0.55f : 1, share);
    const float stride_m = glm::distance(a.positions[foot], b.positions[foot]);
    const float lift_m = std::min(0.5f * stride_m, 0.07f) * 4 * own * (1 - own);
    frame.planted[side] = (own == 0 && starts_down) || (own == 1 && ends_down) ||
                          (starts_down && ends_down && stride_m < 0.01f);
    reach(adult, frame.pose, leg(side), knee_axis,
          blend(a.positions[foot], b.positions[foot], own) + y_axis * lift_m);
    frame.pose.rotations[foot] =
        glm::conjugate(pose_body(adult, frame.pose).rotations[leg(side).lower]) *
        blend(a.rotations[foot], b.rotations[foot], own);
  }
}

/// What bears weight at both ends of a join does so all through it, but for a hand that must move.
PerSupport<bool> shared_supports(const PerformanceFrame& from, const PerformanceFrame& to) {
  constexpr float same_spot_m = 0.1f;
  PerSupport<bool> shared;
  for (const Support part : all_supports) shared[part] = from.supported[part] && to.supported[part];
  const PosedBody a = pose_body(human_proportions(), from.pose);
  const PosedBody b = pose_body(human_proportions(), to.pose);
  for (const Side side : both_sides)
    if (glm::distance(a.positions[arm(side).end], b.positions[arm(side).end]) > same_spot_m)
      shared[hand_support(side)] = false;
  return shared;
}

void append_joined(Performance& whole, Performance next) {
  const JoinEnd from(whole, true);
  const float turn = wrap_angle(from.heading() - JoinEnd(next, false).heading());
  // A dancer who faces roughly the same way goes on facing the audience.
  if (glm::length(flatten(from.velocity)) > walking_pace || std::abs(turn) > 60 * degree)
    next = place(std::move(next), turn, Vec3(0));

  const JoinEnd unplaced(next, false);
  const long steps = std::max(1L, std::lround(join_duration_s(from, unplaced) * whole.fps));
  const float duration_s = steps / whole.fps;
  const Vec3 start =
      from.frame.pose.travel + (from.velocity + unplaced.velocity) * (duration_s / 2);
  next = place(std::move(next), 0, flatten(start - unplaced.frame.pose.travel));

  const JoinEnd to(next, false);
  const auto on_feet = [](const JoinEnd& end) {
    return end.frame.pose.travel.y > -0.5f && !is_floor_work(end.frame);
  };
  for (long t = 1; t < steps; ++t) {
    const float share = static_cast<float>(t) / steps;
    PerformanceFrame frame = blend(from.coasted(share * duration_s),
                                   to.coasted((share - 1) * duration_s), ramp(0, 1, share));
    frame.supported = shared_supports(from.frame, to.frame);
    if (on_feet(from) && on_feet(to)) step_across(from, to, share, frame);
    whole.frames.push_back(frame);
  }
  whole.frames.insert(whole.frames.end(), next.frames.begin(), next.frames.end());
  whole.clean = whole.clean && next.clean;
}

}  // namespace

Performance place(Performance performance, float turn, Vec3 shift) {
  const Quat rotation = glm::angleAxis(turn, y_axis);
  for (PerformanceFrame& frame : performance.frames) {
    frame.pose.travel = rotation * frame.pose.travel + shift;
    frame.pose.rotations[Bone::hips] = rotation * frame.pose.rotations[Bone::hips];
  }
  return performance;
}

Performance centre(Performance motion) {
  constexpr float farthest = 0.6f;
  auto& frames = motion.frames;
  const Vec3 drift = flatten(frames.back().pose.travel - frames[0].pose.travel);
  const Vec3 excess = drift * std::max(1 - farthest / std::max(glm::length(drift), farthest), 0.f);
  Vec3 middle(0);
  // The ends count too, since a full turn has no mean heading.
  const auto left_in = [](const PerformanceFrame& frame) {
    return frame.pose.rotations[Bone::hips] * x_axis;
  };
  Vec3 left = (left_in(frames.front()) + left_in(frames.back())) / 4.f;
  for (std::size_t t = 0; t < frames.size(); ++t) {
    frames[t].pose.travel -= excess * (static_cast<float>(t) / frames.size());
    middle += flatten(frames[t].pose.travel) / static_cast<float>(frames.size());
    left += left_in(frames[t]) / static_cast<float>(frames.size());
  }
  return place(place(std::move(motion), 0, -middle), -angle_about(y_axis, x_axis, left), Vec3(0));
}

Performance splice(std::span<const Performance> parts) {
  if (parts.size() == 1) return parts[0];
  const float fps = std::max(std::ranges::max(parts, {}, &Performance::fps).fps, 30.f);
  Performance whole = resample(parts[0], fps);
  for (const Performance& part : parts.subspan(1)) append_joined(whole, resample(part, fps));
  return whole;
}

}  // namespace baolero
