#pragma once

#include "baolero/avatar/avatar.hpp"
#include "fbx_node.hpp"

namespace baolero::fbx {

/// Adds the mesh with its materials, bound to the joints' objects at these matrices. Returns the id
/// of each morph's channel, or 0 for one that moves nothing.
std::vector<std::int64_t> add_mesh(Scene& scene, const Avatar& avatar,
                                   std::span<const std::int64_t> joints,
                                   std::span<const Mat4> binds);

}  // namespace baolero::fbx
