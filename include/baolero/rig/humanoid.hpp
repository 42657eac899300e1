#pragma once

#include "baolero/core/math.hpp"
#include "baolero/rig/bone.hpp"

/// The normalised humanoid. At rest it is in a T-pose, palms down, facing +Z on the floor y = 0,
/// and every bone's axes are the world's. So one pose means the same on any character.
namespace baolero {

struct HumanPose {
  /// The hips' offset from their rest position, in leg lengths.
  Vec3 travel{0};
  /// Each bone's rotation relative to its parent bone.
  PerBone<Quat> rotations = PerBone<Quat>::filled(no_rotation);

  bool operator==(const HumanPose&) const = default;
};

/// One character's measurements.
struct Proportions {
  /// Each joint's rest position in model space. A missing bone has its parent's position.
  PerBone<Vec3> rest;
  /// How far the sole reaches behind the ankle, and in front of the toes' joint.
  float heel_m = 0;
  float toe_m = 0;

  /// The vector from the parent's joint to this one, at rest.
  Vec3 offset(Bone bone) const { return rest[bone] - rest[parent_bone(bone)]; }
  /// The length of a limb when it is straight.
  float length_m(Limb limb) const;
  float leg_length_m() const;
};

/// The lengths from which `human_proportions` builds a body. The defaults are an adult of 1.7 m.
struct BodyLengths {
  float thigh_m = 0.41f;
  float shin_m = 0.40f;
  float hip_width_m = 0.19f;
  float torso_m = 0.50f;  ///< From between the hips to between the shoulders.
  float shoulder_width_m = 0.34f;
  float upper_arm_m = 0.28f;
  float forearm_m = 0.25f;
};

/// The distance from the head joint to the top of the head, in `human_proportions`.
inline constexpr float human_head_m = 0.17f;

Proportions human_proportions(const BodyLengths& lengths = {});

/// The position and rotation of every bone in world space.
struct PosedBody {
  PerBone<Vec3> positions;
  PerBone<Quat> rotations;
};

PosedBody pose_body(const Proportions& proportions, const HumanPose& pose);

/// The inverse of `pose_body`. It reads every rotation, but only the position of the hips.
HumanPose pose_of(const Proportions& proportions, const PosedBody& body);

/// The ends of a foot's sole, and the point under the toes' joint that it pivots on.
struct Sole {
  Vec3 heel, ball, tip;

  float lowest() const;
};

Sole sole_of(const Proportions& proportions, const PosedBody& body, Side side);

/// A knee bends by a positive rotation about this axis, in the thigh's space.
inline constexpr Vec3 knee_axis = x_axis;
/// An elbow bends by a positive rotation about this axis, in the upper arm's space.
constexpr Vec3 elbow_axis(Side side) { return {0, -outward(side), 0}; }

HumanPose blend(const HumanPose& from, const HumanPose& to, float share);

/// Swaps left and right, by reflection in the plane x = 0.
HumanPose mirror(const HumanPose& pose);
inline Quat mirror(Quat rotation) { return {rotation.w, rotation.x, -rotation.y, -rotation.z}; }

/// Mirrors a value if `side` is right. It converts a left-side value to that side, or back.
inline Vec3 for_side(Side side, Vec3 left) { return left * Vec3(outward(side), 1, 1); }
inline Quat for_side(Side side, Quat left) { return side == Side::left ? left : mirror(left); }

}  // namespace baolero
