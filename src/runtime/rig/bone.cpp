#include "baolero/rig/bone.hpp"

namespace baolero {
namespace {

struct BoneInfo {
  std::string_view name;
  Bone parent;
};

using enum Bone;

constexpr PerBone<BoneInfo> bones{{{
    {"hips", hips},
    {"spine", hips},
    {"chest", spine},
    {"upperChest", chest},
    {"neck", upper_chest},
    {"head", neck},
    {"leftEye", head},
    {"rightEye", head},
    {"jaw", head},
    {"leftUpperLeg", hips},
    {"leftLowerLeg", left_upper_leg},
    {"leftFoot", left_lower_leg},
    {"leftToes", left_foot},
    {"rightUpperLeg", hips},
    {"rightLowerLeg", right_upper_leg},
    {"rightFoot", right_lower_leg},
    {"rightToes", right_foot},
    {"leftShoulder", upper_chest},
    {"leftUpperArm", left_shoulder},
    {"leftLowerArm", left_upper_arm},
    {"leftHand", left_lower_arm},
    {"rightShoulder", upper_chest},
    {"rightUpperArm", right_shoulder},
    {"rightLowerArm", right_upper_arm},
    {"rightHand", right_lower_arm},
    {"leftThumbMetacarpal", left_hand},
    {"leftThumbProximal", left_thumb_metacarpal},
    {"leftThumbDistal", left_thumb_proximal},
    {"leftIndexProximal", left_hand},
    {"leftIndexIntermediate", left_index_proximal},
    {"leftIndexDistal", left_index_intermediate},
    {"leftMiddleProximal", left_hand},
    {"leftMiddleIntermediate", left_middle_proximal},
    {"leftMiddleDistal", left_middle_intermediate},
    {"leftRingProximal", left_hand},
    {"leftRingIntermediate", left_ring_proximal},
    {"leftRingDistal", left_ring_intermediate},
    {"leftLittleProximal", left_hand},
    {"leftLittleIntermediate", left_little_proximal},
    {"leftLittleDistal", left_little_intermediate},
    {"rightThumbMetacarpal", right_hand},
    {"rightThumbProximal", right_thumb_metacarpal},
    {"rightThumbDistal", right_thumb_proximal},
    {"rightIndexProximal", right_hand},
    {"rightIndexIntermediate", right_index_proximal},
    {"rightIndexDistal", right_index_intermediate},
    {"rightMiddleProximal", right_hand},
    {"rightMiddleIntermediate", right_middle_proximal},
    {"rightMiddleDistal", right_middle_intermediate},
    {"rightRingProximal", right_hand},
    {"rightRingIntermediate", right_ring_proximal},
    {"rightRingDistal", right_ring_intermediate},
    {"rightLittleProximal", right_hand},
    {"rightLittleIntermediate", right_little_proximal},
    {"rightLittleDistal", right_little_intermediate},
}}};

constexpr PerBone<Bone> mirrors = [] {
  PerBone<Bone> result{all_bones};
  for (const Bone left : all_bones) {
    for (const Bone right : all_bones) {
      if (bones[left].name.starts_with("left") && bones[right].name.starts_with("right") &&
          bones[left].name.substr(4) == bones[right].name.substr(5)) {
        result[left] = right;
        result[right] = left;
      }
    }
  }
  return result;
}();

}  // namespace

std::string_view bone_name(Bone bone) { return bones[bone].name; }

std::optional<Bone> find_bone(std::string_view name) {
  for (const Bone bone : all_bones)
    if (bones[bone].name == name) return bone;
  return std::nullopt;
}

Bone parent_bone(Bone bone) { return bones[bone].parent; }

Bone mirror_bone(Bone bone) { return mirrors[bone]; }

}  // namespace baolero
