#include "baolero/animate/recording.hpp"

#include <algorithm>

#include "baolero/animate/contacts.hpp"
#include "baolero/animate/four_legs.hpp"
#include "baolero/animate/liven.hpp"
#include "baolero/animate/supports.hpp"
#include "baolero/core/filter.hpp"
#include "reference_pose.hpp"

namespace baolero {
namespace {

/// From between the ankles to the head.
Vec3 stature_of(const PosedBody& body) {
  const auto& at = body.positions;
  return at[Bone::head] - (at[Bone::left_foot] + at[Bone::right_foot]) / 2.f;
}

/// Whether the motion jumps away from its first frame and then flows on.
bool starts_apart(std::span<const PosedBody> motion, float leg_length) {
  if (motion.size() < 4) return false;
  const auto move = [&](std::size_t t) {
    float most = 0;
    for (const Bone bone : all_bones)
      most =
          std::max(most, glm::distance(motion[t].positions[bone], motion[t + 1].positions[bone]));
    return most / leg_length;
  };
  return move(0) > 0.1f + 4 * std::max(move(1), move(2));
}

/// The axis along which the body is at times upright with its lowest part at 0. The other clues
/// decide for a body that lies down throughout.
Vec3 find_up(std::span<const PosedBody> motion, Vec3 up_at_rest, float leg_length) {
  const std::array axes{y_axis, z_axis, -y_axis, -z_axis, x_axis, -x_axis};
  return std::ranges::max(axes, {}, [&](Vec3 axis) {
    std::vector<float> upright;
    std::vector<float> lows;
    for (const PosedBody& body : motion) {
      upright.push_back(glm::dot(direction_or(stature_of(body), Vec3(0)), axis));
      float low = std::numeric_limits<float>::max();
      for (const Vec3 place : body.positions.values) low = std::min(low, glm::dot(place, axis));
      lows.push_back(low / leg_length);
    }
    const bool on_floor = std::abs(percentile(lows, 0.3f)) < 0.25f;
    const bool up_in_rest = glm::dot(up_at_rest, axis) > 0.7f;
    // Where the floor and the rest pose agree, a body that is upside down is in a handstand.
    if (on_floor && up_in_rest)
      for (float& share : upright) share = std::abs(share);
    return percentile(upright, 0.8f) + 0.6f * on_floor + 0.25f * up_in_rest +
           0.25f * (axis == y_axis);
  });
}

/// Rigs rest their feet at any angle. This is the turn that lays one flat.
Quat find_level(std::span<const PosedBody> motion, Side side, Bone bone) {
  const Vec3 up = find_sole_up(motion, side, bone).value_or(y_axis);
  const float angle = angle_between(y_axis, up);
  return angle > 3 * degree && angle < 40 * degree ? rotation_between(y_axis, up) : no_rotation;
}

/// The performer at an adult's size. Their soles are a guess, as a skeleton has none.
Proportions measure_performer(const PosedBody& rest, float scale, const PerSide<Quat>& levels) {
  Proportions body = human_proportions();
  const float leg_m = body.leg_length_m();
  PerSide<Vec3> feet;
  for (const Side side : both_sides) {
    feet[side] = glm::conjugate(levels[side]) *
                 (rest.positions[toes(side)] - rest.positions[leg(side).end]) * scale;
    if (glm::length(feet[side]) < 0.05f * leg_m) feet[side] = body.offset(toes(side));
  }
  const Vec3 origin =
      flatten(rest.positions[Bone::hips]) + y_axis * rest.positions[Bone::left_foot].y;
  const float ankle_m = std::max(-feet[Side::left].y, 0.06f * leg_m);
  for (const Bone bone : all_bones)
    body.rest[bone] = (rest.positions[bone] - origin) * scale + y_axis * ankle_m;
  for (const Side side : both_sides) body.rest[toes(side)] = body.rest[leg(side).end] + feet[side];
  return body;
}

bool has_fingers(const Skeleton& skeleton, Side side) {
  return skeleton.has(finger_bone(side, 1, 1)) || skeleton.has(finger_bone(side, 2, 1));
}

/// The motion has +Y up. A first frame that was a pose for calibration is the best rest.
PosedBody find_rest(const Recording& recording, std::span<const PosedBody> motion,
                    const PosedBody& given, const std::optional<PosedBody>& calibration) {
  const std::optional<PosedBody> modelled = calibration && looks_modelled(*calibration)
                                                ? calibration
                                                : find_modelled_pose(recording, motion);
  return modelled ? to_reference_pose(recording.skeleton, *modelled)
                  : work_out_rest(recording.skeleton, motion,
                                  !recording.rest_may_be_posed && !is_standing(given));
}

}  // namespace

Retargeted to_performance(const Recording& recording) {
  const Skeleton& skeleton = recording.skeleton;
  Pose pose = rest_pose(skeleton);
  std::vector<Mat4> spare(pose.size());
  const PosedBody given = joints_of(skeleton, pose, spare);
  std::vector<PosedBody> motion = tabulate(recording.frames, [&](std::size_t t) {
    recording.pose(t, pose);
    return joints_of(skeleton, pose, spare);
  });
  const float leg_length = std::max(Proportions{motion[0].positions}.leg_length_m(), 1e-12f);

  Retargeted result{{.fps = recording.fps, .clean = true}};
  result.skipped_first = !recording.is_t_pose && starts_apart(motion, leg_length);
  std::optional<PosedBody> calibration;
  if (result.skipped_first) {
    calibration = motion[0];
    motion.erase(motion.begin());
  }

  if (!recording.is_y_up)
    result.up = find_up(
        motion, is_standing(given) ? direction_or(stature_of(given), y_axis) : y_axis, leg_length);
  const Quat upright = rotation_between(result.up, y_axis);
  for (PosedBody& body : motion)
    for (const Bone bone : all_bones) {
      body.positions[bone] = upright * body.positions[bone];
      body.rotations[bone] = upright * body.rotations[bone];
    }
  const PosedBody rest =
      recording.is_t_pose ? given : find_rest(recording, motion, given, calibration);
  for (PosedBody& body : motion)
    for (const Bone bone : all_bones) body.rotations[bone] *= glm::conjugate(rest.rotations[bone]);
  auto levels = PerSide<Quat>::filled(no_rotation);
  for (const Side side : both_sides)
    for (const Bone bone : {toes(side), leg(side).end}) {
      if (recording.is_t_pose) continue;
      levels[side] = find_level(motion, side, bone);
      for (PosedBody& body : motion) body.rotations[bone] *= levels[side];
    }

  const float scale = human_proportions().leg_length_m() / leg_length;
  const Proportions performer = measure_performer(rest, scale, levels);
  for (PosedBody& body : motion) {
    body.positions[Bone::hips] *= scale;
    HumanPose& found = result.performance.frames.emplace_back(pose_of(performer, body)).pose;
    for (const Side side : both_sides)
      if (!has_fingers(skeleton, side)) relax_fingers(found, side);
  }
  find_foot_contacts(performer, result.performance);
  if (is_on_four_legs(rest)) {
    result.performance = on_two_legs(performer, result.performance);
  } else {
    find_supports(performer, result.performance);
    find_hand_contacts(performer, result.performance);
  }
  return result;
}

Performance to_performance(const Skeleton& skeleton, const Clip& clip, float fps) {
  auto [performance, up, skipped] = to_performance(
      {.skeleton = skeleton,
       .fps = fps,
       .frames = static_cast<std::size_t>(std::lround(clip.duration_s * fps)) + 1,
       .pose = [&](std::size_t t, std::span<Transform> pose) { evaluate(clip, t / fps, pose); },
       .is_y_up = true});
  for (std::size_t t = skipped ? 1 : 0; PerformanceFrame& frame : performance.frames)
    frame.face = evaluate_face(clip, t++ / fps);
  return performance;
}

}  // namespace baolero
