#pragma once

#include <algorithm>

#include "baolero/core/math.hpp"

namespace baolero {

/// A file gives a collider's radius in the units of its node, and an avatar keeps it in metres.
/// This is the factor between them, from the node's matrix. As in UniVRM, a sphere stays a sphere,
/// and takes the largest of the three scales.
inline float radius_scale(const Mat4& node) {
  return std::max({glm::length(node[0]), glm::length(node[1]), glm::length(node[2])});
}

}  // namespace baolero
