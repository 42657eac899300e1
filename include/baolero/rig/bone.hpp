#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string_view>

#include "baolero/core/enum_array.hpp"

namespace baolero {

/// The humanoid bones of VRM 1.0. A parent comes before its children.
// clang-format off
enum class Bone : std::uint8_t {
  hips, spine, chest, upper_chest, neck, head, left_eye, right_eye, jaw,
  left_upper_leg, left_lower_leg, left_foot, left_toes,
  right_upper_leg, right_lower_leg, right_foot, right_toes,
  left_shoulder, left_upper_arm, left_lower_arm, left_hand,
  right_shoulder, right_upper_arm, right_lower_arm, right_hand,
  left_thumb_metacarpal, left_thumb_proximal, left_thumb_distal,
  left_index_proximal, left_index_intermediate, left_index_distal,
  left_middle_proximal, left_middle_intermediate, left_middle_distal,
  left_ring_proximal, left_ring_intermediate, left_ring_distal,
  left_little_proximal, left_little_intermediate, left_little_distal,
  right_thumb_metacarpal, right_thumb_proximal, right_thumb_distal,
  right_index_proximal, right_index_intermediate, right_index_distal,
  right_middle_proximal, right_middle_intermediate, right_middle_distal,
  right_ring_proximal, right_ring_intermediate, right_ring_distal,
  right_little_proximal, right_little_intermediate, right_little_distal,
};
// clang-format on

inline constexpr std::size_t bone_count = 55;

template <class T>
using PerBone = EnumArray<Bone, T, bone_count>;
inline constexpr auto all_bones = enum_values<Bone, bone_count>;

/// The character's own left and right.
enum class Side : std::uint8_t { left, right };

template <class T>
using PerSide = EnumArray<Side, T, 2>;
inline constexpr auto both_sides = enum_values<Side, 2>;

constexpr Side opposite(Side side) { return side == Side::left ? Side::right : Side::left; }
/// The sign of x on that side of a character at rest: +1 on the left and -1 on the right.
constexpr float outward(Side side) { return side == Side::left ? 1.f : -1.f; }

/// The bones of an arm or leg. The joint of `lower` is a hinge, and the others are ball joints.
struct Limb {
  Bone upper, lower, end;
};

constexpr Limb arm(Side side) {
  return side == Side::left ? Limb{Bone::left_upper_arm, Bone::left_lower_arm, Bone::left_hand}
                            : Limb{Bone::right_upper_arm, Bone::right_lower_arm, Bone::right_hand};
}
constexpr Limb leg(Side side) {
  return side == Side::left ? Limb{Bone::left_upper_leg, Bone::left_lower_leg, Bone::left_foot}
                            : Limb{Bone::right_upper_leg, Bone::right_lower_leg, Bone::right_foot};
}
constexpr Bone shoulder(Side side) {
  return side == Side::left ? Bone::left_shoulder : Bone::right_shoulder;
}
constexpr Bone toes(Side side) { return side == Side::left ? Bone::left_toes : Bone::right_toes; }

/// `finger` runs from 0 (thumb) to 4, and `part` from 0 (nearest the palm) to 2.
constexpr Bone finger_bone(Side side, int finger, int part) {
  const Bone first =
      side == Side::left ? Bone::left_thumb_metacarpal : Bone::right_thumb_metacarpal;
  return all_bones[static_cast<int>(first) + 3 * finger + part];
}

/// The name in the VRM specification, such as "leftUpperArm".
std::string_view bone_name(Bone bone);
std::optional<Bone> find_bone(std::string_view name);

/// The parent in the full humanoid. For the hips it returns the hips.
Bone parent_bone(Bone bone);

/// The same bone on the other side, or the bone itself on the midline.
Bone mirror_bone(Bone bone);

}  // namespace baolero
