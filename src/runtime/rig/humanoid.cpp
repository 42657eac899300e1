#include "baolero/rig/humanoid.hpp"

#include <algorithm>

namespace baolero {

float Proportions::length_m(Limb limb) const {
  return glm::length(offset(limb.lower)) + glm::length(offset(limb.end));
}

float Proportions::leg_length_m() const { return length_m(leg(Side::left)); }

Proportions human_proportions(const BodyLengths& lengths) {
  const float leg_m = lengths.thigh_m + lengths.shin_m;
  const float ankle_height_m = 0.09f * leg_m;
  const float torso_m = lengths.torso_m;

  PerBone<Vec3> offsets;
  offsets[Bone::spine] = {0, 0.2f * torso_m, 0};
  offsets[Bone::chest] = {0, 0.26f * torso_m, 0};
  offsets[Bone::upper_chest] = {0, 0.26f * torso_m, 0};
  offsets[Bone::neck] = {0, 0.36f * torso_m, 0};
  offsets[Bone::head] = {0, 0.18f * torso_m, 0};
  for (const Side side : both_sides) {
    const float x = outward(side);
    offsets[leg(side).upper] = {x * lengths.hip_width_m / 2, 0, 0};
    offsets[leg(side).lower] = {0, -lengths.thigh_m, 0};
    offsets[leg(side).end] = {0, -lengths.shin_m, 0};
    offsets[toes(side)] = {0, -ankle_height_m, 0.15f * leg_m};
    offsets[shoulder(side)] = {x * 0.1f * lengths.shoulder_width_m, 0.28f * torso_m, 0};
    offsets[arm(side).upper] = {x * 0.4f * lengths.shoulder_width_m, 0, 0};
    offsets[arm(side).lower] = {x * lengths.upper_arm_m, 0, 0};
    offsets[arm(side).end] = {x * lengths.forearm_m, 0, 0};
  }

  Proportions proportions{.heel_m = 0.07f * leg_m, .toe_m = 0.08f * leg_m};
  proportions.rest[Bone::hips] = {0, leg_m + ankle_height_m, 0};
  for (const Bone bone : all_bones)
    proportions.rest[bone] = proportions.rest[parent_bone(bone)] + offsets[bone];
  return proportions;
}

PosedBody pose_body(const Proportions& proportions, const HumanPose& pose) {
  PosedBody body;
  body.positions[Bone::hips] =
      proportions.rest[Bone::hips] + pose.travel * proportions.leg_length_m();
  body.rotations[Bone::hips] = no_rotation;
  for (const Bone bone : all_bones) {
    const Bone parent = parent_bone(bone);
    body.positions[bone] =
        body.positions[parent] + body.rotations[parent] * proportions.offset(bone);
    body.rotations[bone] = body.rotations[parent] * pose.rotations[bone];
  }
  return body;
}

HumanPose pose_of(const Proportions& proportions, const PosedBody& body) {
  HumanPose pose{(body.positions[Bone::hips] - proportions.rest[Bone::hips]) /
                 proportions.leg_length_m()};
  for (const Bone bone : all_bones) {
    const Quat parent = bone == Bone::hips ? no_rotation : body.rotations[parent_bone(bone)];
    pose.rotations[bone] = glm::normalize(glm::conjugate(parent) * body.rotations[bone]);
  }
  return pose;
}

float Sole::lowest() const { return std::min({heel.y, ball.y, tip.y}); }

Sole sole_of(const Proportions& proportions, const PosedBody& body, Side side) {
  const auto under = [&](Bone bone, float ahead_m) {
    return body.positions[bone] +
           body.rotations[bone] * Vec3(0, -proportions.rest[bone].y, ahead_m);
  };
  return {under(leg(side).end, -proportions.heel_m), under(toes(side), 0),
          under(toes(side), proportions.toe_m)};
}

HumanPose blend(const HumanPose& from, const HumanPose& to, float share) {
  HumanPose pose{.travel = glm::mix(from.travel, to.travel, share)};
  for (const Bone bone : all_bones)
    pose.rotations[bone] = blend(from.rotations[bone], to.rotations[bone], share);
  return pose;
}

HumanPose mirror(const HumanPose& pose) {
  HumanPose result{.travel = pose.travel * Vec3(-1, 1, 1)};
  for (const Bone bone : all_bones)
    result.rotations[mirror_bone(bone)] = mirror(pose.rotations[bone]);
  return result;
}

}  // namespace baolero
