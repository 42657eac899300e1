#pragma once

#include "baolero/rig/bone.hpp"

namespace baolero {

/// Face channels: the preset expressions of VRM 1.0, and two of our own for the brows.
// clang-format off
enum class Face : std::uint8_t {
  happy, angry, sad, relaxed, surprised,
  aa, ih, ou, ee, oh,
  blink, blink_left, blink_right,
  look_up, look_down, look_left, look_right,
  neutral,
  brow_up, brow_down,
};
// clang-format on

inline constexpr std::size_t face_count = 20;
inline constexpr auto all_faces = enum_values<Face, face_count>;

/// A weight from 0 to 1 for each face channel.
using FaceWeights = EnumArray<Face, float, face_count>;

FaceWeights blend(const FaceWeights& from, const FaceWeights& to, float share);

/// The channels that an expression may override together.
enum class FaceGroup : std::uint8_t { mouth, blink, look };
inline constexpr std::size_t face_group_count = 3;

constexpr std::optional<FaceGroup> group_of(Face face) {
  if (face < Face::aa || face > Face::look_right) return std::nullopt;
  if (face < Face::blink) return FaceGroup::mouth;
  return face < Face::look_up ? FaceGroup::blink : FaceGroup::look;
}

/// The name in the VRM specification, such as "blinkLeft".
std::string_view face_name(Face face);
std::optional<Face> find_face(std::string_view name);

}  // namespace baolero
