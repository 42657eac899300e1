#pragma once

#include <vector>

#include "baolero/rig/humanoid.hpp"

/// Arms and legs are solved as left limbs, in the axes of their parent bone. Mirror a right limb
/// before and after.
namespace baolero {

/// The range of motion of a ball joint and the hinge below it. Angles are in radians.
struct LimbAnatomy {
  Vec3 rest;  ///< The limb's direction in the T-pose.
  Vec3 hinge_axis;
  Vec3
      mid_range;  ///< A direction in the middle of the ball's range, far from what it cannot reach.
  Vec3 least;     ///< The minimum of each component of the upper bone's direction.
  float min_twist, max_twist;
  float max_bend;
};

inline constexpr LimbAnatomy arm_anatomy{.rest = x_axis,
                                         .hinge_axis = elbow_axis(Side::left),
                                         .mid_range = {0.8f, 0, 0.6f},
                                         .least = {-0.7f, -1, -0.85f},
                                         .min_twist = -165 * degree,
                                         .max_twist = 115 * degree,
                                         .max_bend = 150 * degree};

inline constexpr LimbAnatomy leg_anatomy{.rest = -y_axis,
                                         .hinge_axis = knee_axis,
                                         .mid_range = {0, -0.8f, 0.6f},
                                         .least = {-0.7f, -1, -0.8f},
                                         .min_twist = -75 * degree,
                                         .max_twist = 50 * degree,
                                         .max_bend = 155 * degree};

struct LimbTarget {
  Vec3 upper, lower;  ///< Unit directions.
  /// The likely direction of the bend, up to 1 long. It decides when the limb is nearly straight.
  Vec3 fold_hint{0};
};

struct LimbAngles {
  Quat upper;
  float bend;
};

/// Finds joint angles for each frame's target. The upper bone's twist is smoothed as an angle
/// within its range, so it stays anatomical and the hinge cannot flip as the limb straightens.
std::vector<LimbAngles> solve_hinge_limb(const LimbAnatomy& anatomy,
                                         const std::vector<LimbTarget>& targets, float fps);

/// Rotates a direction towards another, by the fraction `share` of the angle between them.
inline Vec3 turn_towards(Vec3 from, Vec3 to, float share) {
  return scale_rotation(rotation_between(from, to), share) * from;
}

}  // namespace baolero
