#pragma once

#include "baolero/rig/skeleton.hpp"

namespace baolero {

/// A view that reads and edits a pose in world space. It owns nothing, and is made for one frame.
struct Poser {
  const Skeleton* skeleton;
  const RestPose* rest;
  std::span<Transform> pose;
  Transform place;  ///< Model to world, with uniform scale.

  Vec3 position(int joint) const;
  /// A joint's rotation from rest. It maps a direction in the resting model to the world, so it
  /// does not depend on the axes that the rig gave the joint.
  Quat rotation(int joint) const;

  /// These edit a joint in world space. Its descendants move with it.
  void turn(int joint, Quat by) const;
  void shift(int joint, Vec3 by_m) const;
  void set_rotation(int joint, Quat wanted) const;
};

}  // namespace baolero
