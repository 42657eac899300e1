#pragma once

#include "baolero/avatar/detail.hpp"

namespace baolero {

/// The full mesh and, if they are wanted, ever coarser ones with ever larger errors.
std::vector<MeshLevel> make_mesh_levels(const Mesh& mesh, bool coarser);

}  // namespace baolero
