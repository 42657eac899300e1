#include "mesh_levels.hpp"

#include <algorithm>
#include <queue>

#include "baolero/avatar/simplify.hpp"

namespace baolero {
namespace {

using Facet = std::array<Vec3, 3>;

float distance_to(const Facet& facet, Vec3 point) {
  const Vec3 normal = glm::cross(facet[1] - facet[0], facet[2] - facet[0]);
  bool over = normal != Vec3(0);
  float nearest_m = std::numeric_limits<float>::max();
  for (int i = 0; i < 3; ++i) {
    const Vec3 edge = facet[(i + 1) % 3] - facet[i];
    const Vec3 away = point - facet[i];
    over = over && glm::dot(glm::cross(edge, away), normal) >= 0;
    const float along = glm::dot(away, edge) / std::max(glm::dot(edge, edge), 1e-20f);
    nearest_m = std::min(nearest_m, glm::length(away - edge * std::clamp(along, 0.f, 1.f)));
  }
  return over ? std::min(nearest_m, std::abs(glm::dot(point - facet[0], glm::normalize(normal))))
              : nearest_m;
}

/// The distance from a level's surface that 99 in 100 of the mesh's vertices are within. The rest
/// are the tips of strands, which are thinner than a pixel by the time that they go. A vertex's
/// search starts where the last one's ended, and ends at a triangle that is near enough to change
/// nothing.
float measure_level(const Mesh& mesh, const MeshLevel& level) {
  std::vector<Facet> facets;
  std::vector<Vec4> balls;
  std::vector<bool> dropped(mesh.vertices.size());
  for (const Primitive& part : mesh.primitives)
    for (const std::uint32_t index : part.indices) dropped[index] = true;
  for (const auto& indices : level.indices)
    for (std::size_t i = 0; i + 2 < indices.size(); i += 3) {
      Facet& facet = facets.emplace_back();
      Bounds box;
      for (int k = 0; k < 3; ++k) {
        box.add(facet[k] = mesh.vertices[indices[i + k]].position);
        dropped[indices[i + k]] = false;
      }
      balls.emplace_back(box.centre(), glm::length(box.size()) / 2);
    }
  const std::size_t stride = 1 + dropped.size() / 4000;
  std::priority_queue farthest_m(std::greater<>(),
                                 std::vector<float>(1 + dropped.size() / stride / 100));
  std::size_t at = 0;
  for (std::size_t v = 0; v < dropped.size(); v += stride) {
    if (!dropped[v]) continue;
    const Vec3 point = mesh.vertices[v].position;
    float nearest_m = std::numeric_limits<float>::max();
    for (std::size_t left = facets.size(); left > 0; --left) {
      const Vec3 away = point - Vec3(balls[at]);
      const float reach_m = nearest_m + balls[at].w;
      if (glm::dot(away, away) < reach_m * reach_m)
        nearest_m = std::min(nearest_m, distance_to(facets[at], point));
      if (nearest_m <= farthest_m.top()) break;
      if (++at == facets.size()) at = 0;
    }
    farthest_m.push(nearest_m);
    farthest_m.pop();
  }
  return farthest_m.top();
}

MeshLevel level_of(const Mesh& mesh, std::size_t level) {
  MeshLevel made;
  for (const Primitive& part : mesh.primitives) made.indices.push_back(indices_at(part, level));
  return made;
}

}  // namespace

std::vector<MeshLevel> make_mesh_levels(const Mesh& mesh, bool coarser) {
  std::vector levels{level_of(mesh, 0)};
  if (!coarser) return levels;
  const auto add_from = [&](const Mesh& source) {
    for (std::size_t i = 1; i < count_levels(source); ++i) {
      MeshLevel level = level_of(source, i);
      if (level.triangles() == 0 || level.triangles() >= levels.back().triangles()) continue;
      level.error_m = measure_level(mesh, level);
      while (levels.size() > 1 && levels.back().error_m >= level.error_m) levels.pop_back();
      levels.push_back(std::move(level));
    }
  };
  add_from(mesh);
  std::vector shares{0.4f, 0.2f, 0.1f, 0.05f, 0.025f, 0.012f};
  std::erase_if(shares, [&](float share) {
    return share * levels.front().triangles() > 0.7f * levels.back().triangles();
  });
  Mesh made = mesh;
  add_levels(made, shares);
  add_from(made);
  return levels;
}

}  // namespace baolero
