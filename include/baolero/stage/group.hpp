#pragma once

#include <memory>

#include "baolero/avatar/avatar.hpp"
#include "baolero/rig/take.hpp"

/// A group is several avatars merged into one for drawing and export. It has the first's humanoid.
namespace baolero {

/// Merges avatars, standing them in a row from the audience's left. A set stays where it is.
Avatar make_group(std::span<const std::shared_ptr<const Avatar>> members);

/// Finds positions at which the members never touch. Up to five make one row, and more make two.
/// The takes must be of equal length.
std::vector<Vec3> space_out(std::span<const std::shared_ptr<const Avatar>> members,
                            std::span<const Take> takes);

/// Merges the members' takes into one for the group, with each member at its position.
Take join_takes(std::span<const std::shared_ptr<const Avatar>> members, std::span<const Take> takes,
                std::span<const Vec3> places);

}  // namespace baolero
