
#include "steps.hpp"

/// A body that does not fall has its weight over its feet, on average. So the mean line from feet
/// to weight is the vertical, whatever the camera's tilt and the model's own bias in depth.
namespace baolero::capture {
namespace {

/// A frame's evidence of which way is up. Its length is how much it counts.
Vec3 upward_hint(const Observed& seen, std::size_t t) {
  const Vec3 shoulders = seen.middle(Mark::left_shoulder, t);
  const Vec3 feet = (seen.middle(Mark::left_ankle, t) + seen.middle(Mark::left_toe, t)) / 2.f;
  const Vec3 weight = 0.4f * shoulders + 0.15f * seen.middle(Mark::left_knee, t);
  // A crouch or a bow says less than standing tall does.
  const float tall = ramp(0.6f, 0.95f, glm::distance(shoulders, feet) / 1.3f);
  const float whole = seen.either_seen(Mark::left_ankle, t);
  const Vec3 up = glm::mix(0.3f * direction_or(shoulders, y_axis),
                           tall * direction_or(weight - feet, y_axis), whole);
  // Someone who lies or stands on their hands does not tip the floor over.
  const float upright = ramp(70 * degree, 50 * degree, angle_between(up, y_axis));
  return up * upright * seen.either_seen(Mark::left_shoulder, t);
}

/// From the camera's axes to level ones in which the camera looks along -Z.
Quat levelling(Vec3 up, Vec3 to_camera) {
  const Quat tilt = rotation_between(up, y_axis);
  return glm::angleAxis(angle_about(y_axis, tilt * to_camera, z_axis), y_axis) * tilt;
}

void turn_frame(Observed& seen, std::size_t t, Quat points, Quat path) {
  seen.camera_to_world.push_back(points);
  seen.hips_path.push_back(path * seen.hips_in_camera[t]);
  for (auto& point : seen.points.values) point[t] = points * point[t];
}

}  // namespace

void level(Observed& seen) {
  const auto hints = tabulate(seen.size(), [&](std::size_t t) { return upward_hint(seen, t); });
  Vec3 sum = y_axis * 0.1f;
  for (const Vec3 hint : hints) sum += hint;
  const Vec3 overall = glm::normalize(sum);
  const Quat fixed = levelling(overall, z_axis);

  // A hand-held camera and a change of shot move the vertical slowly. Its pitch follows them, as
  // that is also where the model's bias lies; a long lean to one side stays a lean.
  const auto local = blur(hints, seen.fps, 1.5f);
  for (std::size_t t = 0; t < seen.size(); ++t) {
    const Vec3 up = fixed * (local[t] + 0.05f * overall);
    const Quat turn = rotation_between(up * Vec3(0.3f, 1, 1), y_axis) * fixed;
    turn_frame(seen, t, turn, fixed);
  }
}

void level_by_habit(Observed& seen) {
  const Vec3 hint = glm::normalize(upward_hint(seen, 0) + 0.01f * y_axis);
  const Quat turn = levelling(
      {seen.usual("upX", hint.x / hint.y), 1, seen.usual("upZ", hint.z / hint.y)}, z_axis);
  turn_frame(seen, 0, turn, turn);
}

}  // namespace baolero::capture
