#pragma once

#include <optional>
#include <span>

#include "baolero/animate/body_shape.hpp"

namespace baolero {

/// A part of a performance in which the body is down on the floor, with a margin at each end.
struct FloorPassage {
  std::span<PerformanceFrame> frames;
  float fps = 30;
  std::size_t first = 0;  ///< The index of its first frame in the performance.
  /// How much each frame may change. It falls to 0 where the passage meets other motion.
  std::vector<float> shares;
};

/// Where a wrist or an ankle must be, in each frame of a passage in which it bears weight.
struct LimbPin {
  Limb limb;
  Vec3 hinge_axis;
  std::vector<std::optional<Vec3>> spots;
};

/// Moves and bends the body smoothly, so that what bears weight touches the floor, each pinned
/// joint is near its spot, and nothing is under the floor. Hands and feet that bear weight keep
/// their rotation in the world.
void rest_on_floor(const Proportions& proportions, const BodyShape& shape,
                   const FloorPassage& passage, std::span<const LimbPin> pins = {});

}  // namespace baolero
