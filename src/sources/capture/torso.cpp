#include <cmath>

#include "steps.hpp"

namespace baolero::capture {
namespace {

using enum Mark;

/// Pitch about X, yaw about Y and roll about Z. Yaw is applied last.
Vec3 to_angles(Quat rotation) {
  const Vec3 ahead = rotation * z_axis;
  const float yaw = std::atan2(ahead.x, ahead.z);
  const float pitch = -std::asin(std::clamp(ahead.y, -1.f, 1.f));
  const Quat aim = glm::angleAxis(yaw, y_axis) * glm::angleAxis(pitch, x_axis);
  return {pitch, yaw, twist_angle(glm::inverse(aim) * rotation, z_axis)};
}

Quat from_angles(Vec3 angles) {
  return glm::angleAxis(angles.y, y_axis) * glm::angleAxis(angles.x, x_axis) *
         glm::angleAxis(angles.z, z_axis);
}

Vec3 limit(Vec3 angles, Vec3 most_degrees) {
  return glm::clamp(angles, -most_degrees * degree, most_degrees * degree);
}

/// The torso as one piece. With nobody in view it stands upright.
std::vector<Quat> find_trunk(const Observed& seen) {
  const auto raw = tabulate(seen.size(), [&](std::size_t t) {
    // Hips outside the picture are a guess, so the lean that they give counts for half.
    const float trust =
        seen.either_seen(left_shoulder, t) * (1 + seen.either_seen(left_hip, t)) / 2;
    const Vec3 up =
        scale_rotation(rotation_between(y_axis, seen.middle(left_shoulder, t)), trust) * y_axis;
    return rotation_from_axes(seen.across(left_shoulder, t) + seen.across(left_hip, t), up);
  });
  return smooth_rotations(raw, seen.fps, 7);
}

/// How a line across the body is turned and tipped in the trunk's axes.
Vec3 line_angles(Vec3 line) {
  return {0, std::atan2(-line.z, std::max(line.x, 0.05f)),
          std::atan2(line.y, std::hypot(line.x, line.z))};
}

/// A bend at the waist is shared between the hip joints and the spine, and landmarks cannot tell
/// how. This is the pitch that the pelvis leaves to the spine.
float spine_bend(const Observed& seen, Quat trunk, std::size_t t) {
  const Vec3 thighs = glm::inverse(trunk) * seen.middle(left_knee, t);
  const float fold = wrap_angle(std::atan2(thighs.z, -thighs.y), pi / 2);
  const float stoop = angle_between(trunk * y_axis, y_axis);
  return 0.35f * seen.either_seen(left_knee, t) * std::clamp(fold, -stoop, stoop);
}

void solve_spine(const Observed& seen, const Proportions& proportions, Performance& performance) {
  const auto trunks = find_trunk(seen);
  const auto against_trunk = [&](Mark left, Vec3 most) {
    return kalman_smooth(tabulate(seen.size(),
                                  [&](std::size_t t) {
                                    const Vec3 angles =
                                        line_angles(glm::inverse(trunks[t]) * seen.across(left, t));
                                    return limit(angles, most) * seen.either_seen(left, t);
                                  }),
                         seen.fps, 6);
  };
  const auto hips = against_trunk(left_hip, {0, 35, 25});
  const auto chests = against_trunk(left_shoulder, {0, 25, 30});

  for (std::size_t t = 0; t < seen.size(); ++t) {
    HumanPose& pose = performance.frames[t].pose;
    const Quat pelvis = from_angles(hips[t] - x_axis * spine_bend(seen, trunks[t], t));
    const Quat spine = glm::inverse(pelvis) * from_angles(chests[t]);
    pose.rotations[Bone::spine] = scale_rotation(spine, 0.4f);
    pose.rotations[Bone::chest] = scale_rotation(spine, 0.35f);
    pose.rotations[Bone::upper_chest] = scale_rotation(spine, 0.25f);
    // The curve moves the shoulders off the trunk's line, so tip the whole of it back.
    pose.rotations[Bone::hips] = pelvis;
    const PosedBody body = pose_body(proportions, pose);
    const Vec3 up =
        (body.positions[Bone::left_upper_arm] + body.positions[Bone::right_upper_arm]) / 2.f -
        body.positions[Bone::hips];
    pose.rotations[Bone::hips] = glm::normalize(trunks[t] * rotation_between(up, y_axis) * pelvis);
  }
}

void solve_head(const Observed& seen, const Proportions& proportions, Performance& performance) {
  auto angles = tabulate(seen.size(), [&](std::size_t t) {
    const Vec3 left = seen.across(left_ear, t) + seen.across(left_eye_outer, t);
    const Vec3 ahead = seen.points[nose][t] - seen.middle(left_ear, t);
    const Quat chest =
        pose_body(proportions, performance.frames[t].pose).rotations[Bone::upper_chest];
    return to_angles(glm::inverse(chest) * rotation_from_axes(left, glm::cross(ahead, left)));
  });
  // The nose is below the ears by an amount that differs with the face and the model.
  const float usual_pitch = std::clamp(
      seen.usual(
          "nosePitch",
          percentile(tabulate(seen.size(), [&](std::size_t t) { return angles[t].x; }), 0.5f)),
      -15 * degree, 35 * degree);
  for (std::size_t t = 0; t < seen.size(); ++t) {
    // A face that seems to look backwards is one that the model could not see.
    const float trust = seen.seen[nose][t] * ramp(140 * degree, 90 * degree, std::abs(angles[t].y));
    angles[t] = trust * limit(angles[t] - x_axis * usual_pitch, {45, 70, 35});
  }
  angles = kalman_smooth(angles, seen.fps, 4);
  for (std::size_t t = 0; t < seen.size(); ++t) {
    HumanPose& pose = performance.frames[t].pose;
    pose.rotations[Bone::neck] = scale_rotation(from_angles(angles[t]), 0.4f);
    pose.rotations[Bone::head] = scale_rotation(from_angles(angles[t]), 0.6f);
  }
}

}  // namespace

void solve_torso(const Observed& seen, const Proportions& proportions, Performance& performance) {
  solve_spine(seen, proportions, performance);
  solve_head(seen, proportions, performance);
}

}  // namespace baolero::capture
