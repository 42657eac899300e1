#pragma once

#include <cmath>
#include <optional>

#include "baolero/cast/sculpt.hpp"

namespace baolero::scenery {

using Triangle = std::array<Vec3, 3>;

/// Along the normal, and as long as twice the area.
inline Vec3 facing_of(const Triangle& t) { return glm::cross(t[1] - t[0], t[2] - t[0]); }

inline Vec3 middle_of(const Triangle& t) { return (t[0] + t[1] + t[2]) / 3.f; }

/// Some triangles of a shape with only the vertices that they use, and which those were.
template <class Wanted>
std::pair<Shape, std::vector<std::uint32_t>> keep_triangles(const Shape& shape, Wanted wanted) {
  Shape kept;
  std::vector<std::uint32_t> sources;
  std::vector<int> places(shape.positions.size(), -1);
  for (std::size_t i = 0; i < shape.indices.size(); i += 3) {
    const auto corners = std::span(shape.indices).subspan(i, 3);
    const auto at = [&](int corner) { return shape.positions[corners[corner]]; };
    if (!wanted(Triangle{at(0), at(1), at(2)})) continue;
    for (const std::uint32_t corner : corners) {
      if (places[corner] < 0) {
        places[corner] = static_cast<int>(sources.size());
        sources.push_back(corner);
        kept.positions.push_back(shape.positions[corner]);
        kept.normals.push_back(shape.normals[corner]);
      }
      kept.indices.push_back(places[corner]);
    }
  }
  return {std::move(kept), std::move(sources)};
}

/// Calls `visit(triangle, its first vertex)` for each.
template <class Visit>
void visit_triangles(const Mesh& mesh, Visit visit) {
  for (const Primitive& primitive : mesh.primitives)
    for (std::size_t i = 0; i < primitive.indices.size(); i += 3) {
      const auto at = [&](int k) -> const Vertex& {
        return mesh.vertices[primitive.indices[i + k]];
      };
      visit(Triangle{at(0).position, at(1).position, at(2).position}, at(0));
    }
}

/// The stretch of a line that is in a mesh, from its first crossing to its last, in lengths of
/// `way` from `point`.
inline std::optional<Vec2> crossings(const Mesh& mesh, Vec3 point, Vec3 way) {
  std::optional<Vec2> found;
  visit_triangles(mesh, [&](const Triangle& t, const Vertex&) {
    const Vec3 facing = facing_of(t);
    const float along = glm::dot(t[0] - point, facing) / glm::dot(way, facing);
    if (!std::isfinite(along)) return;
    const Vec3 hit = point + way * along;
    for (int i = 0; i < 3; ++i)
      if (!(glm::dot(facing_of({t[i], t[(i + 1) % 3], hit}), facing) >=
            -1e-4f * glm::dot(facing, facing)))
        return;
    const Vec2 before = found.value_or(Vec2(along));
    found = {std::min(before.x, along), std::max(before.y, along)};
  });
  return found;
}

}  // namespace baolero::scenery
