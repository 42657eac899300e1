#pragma once

#include <optional>
#include <vector>

#include "baolero/rig/performance.hpp"

/// The flesh around a skeleton, in as much detail as it takes to rest a body on the floor.
namespace baolero {

/// An ellipsoid that moves with a bone.
struct Pad {
  Bone bone = Bone::hips;
  Vec3 centre{0};  ///< From the bone's joint, in metres at rest.
  Vec3 radii{0};
  /// The part that it belongs to. A foot's pads have none.
  std::optional<Support> support;

  Vec3 lowest_point(const PosedBody& body) const;
};

struct BodyShape {
  std::vector<Pad> pads;
  /// How far each joint may bend to suit the floor, as a share of what a person's may.
  PerBone<float> suppleness = PerBone<float>::filled(1);

  /// The height of the lowest pad of any part but the feet.
  float lowest_m(const PosedBody& body) const;
  /// The height of each part's lowest pad.
  PerSupport<float> heights_m(const PosedBody& body) const;
};

/// The sizes that a skeleton does not give, in metres.
struct Girths {
  float thigh_radius_m = 0;
  float seat_depth_m = 0;  ///< From the hip joints to the skin behind them.
  float knee_radius_m = 0;
  float elbow_radius_m = 0;
  float palm_depth_m = 0;   ///< From the wrist's joint to the skin of the palm.
  float hand_length_m = 0;  ///< From the wrist to the fingertips.
  Bounds trunk;             ///< In model space at rest. Its height is not used.
  Bounds head;              ///< In model space at rest.
};

/// The girths of an ordinary adult, scaled to these legs.
Girths usual_girths(const Proportions& proportions);

BodyShape make_body_shape(const Proportions& proportions, const Girths& girths);

/// The shape of a body of which only the skeleton is known.
inline BodyShape usual_shape(const Proportions& proportions) {
  return make_body_shape(proportions, usual_girths(proportions));
}

constexpr Support hand_support(Side side) {
  return side == Side::left ? Support::left_hand : Support::right_hand;
}
constexpr Support elbow_support(Side side) {
  return side == Side::left ? Support::left_elbow : Support::right_elbow;
}
constexpr Support knee_support(Side side) {
  return side == Side::left ? Support::left_knee : Support::right_knee;
}

/// Whether any part but the feet bears weight.
inline bool is_floor_work(const PerformanceFrame& frame) {
  return frame.supported != PerSupport<bool>{};
}

/// Whether nothing bears weight.
inline bool is_airborne(const PerformanceFrame& frame) {
  return frame.planted == PerSide<bool>{} && !is_floor_work(frame);
}

}  // namespace baolero
