#pragma once

#include <cstdint>

#include "baolero/core/enum_array.hpp"
#include "baolero/core/math.hpp"

namespace baolero {

/// MediaPipe's 33 pose landmarks, in its order. Left is the person's own.
// clang-format off
enum class Mark : std::uint8_t {
  nose, left_eye_inner, left_eye, left_eye_outer, right_eye_inner, right_eye, right_eye_outer,
  left_ear, right_ear, mouth_left, mouth_right,
  left_shoulder, right_shoulder, left_elbow, right_elbow, left_wrist, right_wrist,
  left_pinky, right_pinky, left_index, right_index, left_thumb, right_thumb,
  left_hip, right_hip, left_knee, right_knee, left_ankle, right_ankle,
  left_heel, right_heel, left_toe, right_toe,
};
// clang-format on

inline constexpr std::size_t mark_count = 33;
inline constexpr auto all_marks = enum_values<Mark, mark_count>;

template <class T>
using PerMark = EnumArray<Mark, T, mark_count>;

/// The same landmark on the other side of the body.
constexpr Mark mirror_mark(Mark mark) {
  const int index = static_cast<int>(mark);
  if (mark == Mark::nose) return mark;
  if (mark < Mark::left_ear) return static_cast<Mark>(index <= 3 ? index + 3 : index - 3);
  return static_cast<Mark>(index % 2 == 1 ? index + 1 : index - 1);
}

struct Landmark {
  /// The position from the picture's top left. Outside the picture it is the model's guess.
  Vec2 pixel{0};
  /// Metres from between the hips, as seen along the ray to them: x right, y up, z to the camera.
  Vec3 world{0};
  /// The chance that it is in the picture and not hidden.
  float visibility = 0;
};

using Landmarks = PerMark<Landmark>;

/// The pixel halfway between a landmark and its mirror.
inline Vec2 middle_pixel(const Landmarks& marks, Mark mark) {
  return (marks[mark].pixel + marks[mirror_mark(mark)].pixel) / 2.f;
}

}  // namespace baolero
