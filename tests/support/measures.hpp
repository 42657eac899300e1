#pragma once

#include "baolero/capture/solve.hpp"

namespace baolero::test {

/// The landmarks that are joints of the limbs, with their bones.
inline constexpr auto limb_joints =
    std::to_array<std::pair<Mark, Bone>>({{Mark::left_shoulder, Bone::left_upper_arm},
                                          {Mark::right_shoulder, Bone::right_upper_arm},
                                          {Mark::left_elbow, Bone::left_lower_arm},
                                          {Mark::right_elbow, Bone::right_lower_arm},
                                          {Mark::left_wrist, Bone::left_hand},
                                          {Mark::right_wrist, Bone::right_hand},
                                          {Mark::left_hip, Bone::left_upper_leg},
                                          {Mark::right_hip, Bone::right_upper_leg},
                                          {Mark::left_knee, Bone::left_lower_leg},
                                          {Mark::right_knee, Bone::right_lower_leg},
                                          {Mark::left_ankle, Bone::left_foot},
                                          {Mark::right_ankle, Bone::right_foot}});

/// How far the limb joints of one performance are from another's, both on the same adult.
struct JointError {
  float mean_m = 0;   ///< With the hips put together, and no other alignment.
  float worst_m = 0;  ///< The worst frame's mean.
  float hips_m = 0;   ///< The mean distance of the hips themselves.
};

JointError joint_error(const Performance& truth, const Performance& found);

/// The mean distance in the picture between the solved limb joints and the landmarks that the model
/// is sure of, as a share of the dancer's standing height there.
float projection_error(const LandmarkTrack& track, const Capture& capture);

/// The same capture with the dancer frozen in one ordinary pose, which shows what a figure means.
Capture as_statue(Capture capture);

/// What the feet do, in leg lengths.
struct Footing {
  float slide = 0;     ///< The fastest that the ball of a planted foot moves, a second.
  float skid = 0;      ///< The same along the floor, for a foot that is planted as it comes down.
  float drag = 0;      ///< The same for its stiller end, for a foot that rolls and pivots.
  float hover = 0;     ///< The highest that it is.
  float sink = 0;      ///< The deepest that any sole goes.
  float grounded = 0;  ///< The share of frames with a planted foot.
};

Footing measure_footing(const Proportions& proportions, const Performance& performance);

/// The greatest acceleration of any joint, in leg lengths a second squared.
float worst_jolt(const Proportions& proportions, const Performance& performance);

/// The demo's first pose, held.
Performance standing(float seconds, float fps = 30);

}  // namespace baolero::test
