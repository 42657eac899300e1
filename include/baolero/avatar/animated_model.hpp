#pragma once

#include <memory>

#include "baolero/avatar/avatar.hpp"
#include "baolero/rig/take.hpp"

namespace baolero {

/// A character, a prop or a set as it moves through a film. A list of them can be drawn or
/// exported.
struct AnimatedModel {
  std::shared_ptr<const Avatar> model;
  TakeView take;
  Transform place;  ///< From the space of the take's poses to the world. Its scale is uniform.
};

/// A list of one model, which owns neither the avatar nor the take.
inline std::array<AnimatedModel, 1> alone(const Avatar& avatar, const Take& take) {
  return {{{{std::shared_ptr<void>(), &avatar}, take}}};
}

/// The `credit_line` of each different model, on one line.
std::string credit_line(std::span<const AnimatedModel> models);

}  // namespace baolero
