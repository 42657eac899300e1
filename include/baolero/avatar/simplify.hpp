#pragma once

#include <span>
#include <vector>

#include "baolero/avatar/mesh.hpp"

/// Mesh simplification. It keeps the vertices, so morphs and skin weights need no change. All the
/// primitives are simplified together, so no crack opens between materials. Seams and vertices that
/// morphs move are collapsed last.
namespace baolero {

/// A primitive's triangles at a level of detail, or at its coarsest if it has no such level.
const std::vector<std::uint32_t>& indices_at(const Primitive& primitive, std::size_t level);

/// The number of levels of detail, including the full mesh, which is level 0.
std::size_t count_levels(const Mesh& mesh);
std::size_t count_triangles(const Mesh& mesh, std::size_t level = 0);

/// Brings the mesh down to `most_triangles`, or as near as an error of `max_error_m` allows, and
/// drops its coarser levels. Returns the error: how far the surface moved, with changes of shading
/// and weights counted as distance.
float simplify(Mesh& mesh, std::size_t most_triangles, float max_error_m);

/// Fills `Primitive::coarser` with a level for each of `shares`, which are decreasing fractions of
/// the triangles. Returns each level's error in metres. A small primitive may be empty at a coarse
/// level. A level keeps extra triangles if it would otherwise lose the figure's shape.
std::vector<float> add_levels(Mesh& mesh, std::span<const float> shares);

}  // namespace baolero
