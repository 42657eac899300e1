#include "stream_values.hpp"

#include <algorithm>
#include <cmath>

namespace baolero::stream {
namespace {

/// Radians. Half a step on all three axes is just under half a degree.
constexpr float turn_step = 1 / 100.f;
constexpr float max_turn_error = 0.49f * degree;
constexpr float length_step = 1 / 512.f;
constexpr float weight_step = 1 / 64.f;

/// The groups that follow the bones.
constexpr std::size_t travel_group = bone_count;
constexpr std::size_t gap_group = bone_count + 1;
constexpr std::size_t gaze_group = bone_count + 2;
constexpr std::size_t touch_group = bone_count + 3;
constexpr std::size_t face_group = bone_count + 4;
static_assert(face_group + (face_count + 2) / 3 == StreamValues{}.size());

int to_steps(float value, float step) {
  constexpr float most = max_value / 2.f;
  return std::isfinite(value) ? std::lround(std::clamp(value / step, -most, most)) : 0;
}

glm::ivec3 to_steps(Vec3 value, float step) {
  return {to_steps(value.x, step), to_steps(value.y, step), to_steps(value.z, step)};
}

/// An axis keeps its value while that is near enough, so a bone at rest does not flicker.
glm::ivec3 turn_steps(Quat rotation, glm::ivec3 previous) {
  const Vec3 turn = to_rotation_vector(rotation);
  glm::ivec3 steps = to_steps(turn, turn_step);
  for (int axis = 0; axis < 3; ++axis) {
    glm::ivec3 kept = steps;
    kept[axis] = previous[axis];
    if (glm::distance(Vec3(kept) * turn_step, turn) < max_turn_error) steps = kept;
  }
  return steps;
}

float to_weight(int steps) { return std::clamp(steps * weight_step, 0.f, 1.f); }

/// A finger's last two joints share a tendon, so little is left of the last without this share.
void add_to_fingertips(StreamValues& values, int sign) {
  for (auto tip = static_cast<std::size_t>(Bone::left_thumb_distal); tip < bone_count; tip += 3)
    values[tip] += sign * (values[tip - 1] * 3 / 4);
}

}  // namespace

StreamValues quantise(const PerformanceFrame& frame, StreamValues previous) {
  add_to_fingertips(previous, 1);
  StreamValues values{};
  for (std::size_t i = 0; i < bone_count; ++i)
    values[i] = turn_steps(frame.pose.rotations.values[i], previous[i]);
  add_to_fingertips(values, -1);
  values[travel_group] = to_steps(frame.pose.travel, length_step);
  values[gap_group] = to_steps(frame.hand_gap, length_step);
  values[gaze_group] = to_steps(Vec3(frame.gaze, frame.face_driven), weight_step);
  values[touch_group] = {to_steps(frame.hands_meet, weight_step),
                         to_steps(frame.accent, weight_step),
                         frame.planted[Side::left] + 2 * frame.planted[Side::right]};
  for (std::size_t i = 0; i < face_count; ++i)
    values[face_group + i / 3][i % 3] = to_steps(frame.face.values[i], weight_step);
  return values;
}

PerformanceFrame restore(const StreamValues& values) {
  const glm::ivec3 touch = values[touch_group];
  PerformanceFrame frame{.pose = {.travel = Vec3(values[travel_group]) * length_step},
                         .planted = {{(touch.z & 1) != 0, (touch.z & 2) != 0}},
                         .gaze = glm::clamp(Vec2(values[gaze_group]) * weight_step, -pi, pi),
                         .face_driven = to_weight(values[gaze_group].z),
                         .hands_meet = to_weight(touch.x),
                         .hand_gap = glm::clamp(Vec3(values[gap_group]) * length_step, -4.f, 4.f),
                         .accent = to_weight(touch.y)};
  StreamValues turns = values;
  add_to_fingertips(turns, 1);
  for (std::size_t i = 0; i < bone_count; ++i)
    frame.pose.rotations.values[i] = from_rotation_vector(Vec3(turns[i]) * turn_step);
  for (std::size_t i = 0; i < face_count; ++i)
    frame.face.values[i] = to_weight(values[face_group + i / 3][i % 3]);
  return frame;
}

}  // namespace baolero::stream
