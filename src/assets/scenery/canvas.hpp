#pragma once

#include "lighting.hpp"
#include "patches.hpp"

namespace baolero::scenery {

/// Adds triangles of lit colours to a set, on one joint. All that blend share one material, and
/// all the rest another.
void add_painted(Mesh& mesh, const Shape& shape, std::span<const Vec4> colours, bool blended,
                 std::uint16_t joint = 0);

/// Adds patches with their outlines and shadows, and returns the boxes of their furniture.
std::vector<Bounds> paint_patches(Mesh& mesh, std::vector<SceneryPatch> patches,
                                  const Lighting& lighting);

}  // namespace baolero::scenery
