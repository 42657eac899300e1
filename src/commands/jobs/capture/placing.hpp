#pragma once

#include <span>

#include "baolero/avatar/avatar.hpp"
#include "baolero/capture/solve.hpp"

namespace baolero {

/// Where each dancer's avatar starts, with the group's middle at the origin. The dancers' formation
/// is scaled to the length of the avatars' legs, and widened until their bodies have room.
std::vector<Vec3> place_avatars(std::span<const CapturedDancer> dancers,
                                std::span<const Avatar* const> avatars);

}  // namespace baolero
