#pragma once

#include <span>

#include "baolero/rig/skeleton.hpp"

namespace baolero {

/// Drives a joint's rotation from a source joint, as VRMC_node_constraint defines it.
struct Constraint {
  enum class Kind : std::uint8_t { roll, aim, rotation };

  Kind kind = Kind::rotation;
  int joint = 0;
  int source = 0;
  Vec3 axis = x_axis;  ///< The roll axis or aim axis, in the joint's own space.
  float weight = 1;
};

/// Sorts constraints so that each follows those it depends on. Returns false if there is a cycle.
bool sort_constraints(const Skeleton& skeleton, std::vector<Constraint>& constraints);

/// Applies constraints that `sort_constraints` has put in order.
void apply_constraints(const Skeleton& skeleton, std::span<const Constraint> constraints,
                       std::span<Transform> pose);

}  // namespace baolero
