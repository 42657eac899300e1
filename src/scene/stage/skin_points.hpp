#pragma once

#include "baolero/avatar/avatar.hpp"
#include "baolero/core/filter.hpp"
#include "baolero/rig/take.hpp"

namespace baolero {

/// About so many of the vertices, evenly through their order.
inline std::vector<Vertex> spread_points(std::span<const Vertex> vertices, std::size_t count) {
  const std::size_t stride = std::max<std::size_t>(1, vertices.size() / count);
  return tabulate((vertices.size() + stride - 1) / stride,
                  [&](std::size_t i) { return vertices[i * stride]; });
}

/// Calls `visit(frame, point, vertex)` with where each vertex is in each frame, counted from the
/// run's first.
template <class Visit>
void visit_skin(const Avatar& avatar, const Take& take, Run frames,
                std::span<const Vertex> vertices, Visit visit) {
  Skinner skinner(avatar.skeleton);
  for (std::size_t t = 0; t < frames.size(); ++t) {
    const auto matrices = skinner.matrices(take.frames[frames.begin + t].pose);
    for (const Vertex& vertex : vertices)
      visit(t, skin_point(vertex.position, vertex.skin, matrices), vertex);
  }
}

}  // namespace baolero
