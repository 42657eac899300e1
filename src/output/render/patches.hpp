#pragma once

#include "baolero/avatar/mesh.hpp"

namespace baolero::gpu {

/// Whether most of a primitive lies on another, no more than `depth_m` above it, as a stripe or a
/// muzzle that is painted on does.
bool is_patch(const Mesh& mesh, std::size_t primitive, float depth_m);

}  // namespace baolero::gpu
