#include <meshoptimizer.h>

#include <algorithm>
#include <map>

#include "baolero/core/text.hpp"
#include "patches.hpp"
#include "shader_data.hpp"

namespace baolero::gpu {
namespace {

/// Skin and eyes keep their colours, and only a material's name tells them from the rest.
bool takes_dye(const Material& material) {
  constexpr auto words = std::to_array<std::string_view>(
      {"hair", "shine", "mane", "streak", "cloth", "outfit", "top", "bottom", "shirt", "skirt",
       "dress", "jacket", "coat", "pocket", "trim", "accent", "dough", "crease"});
  const std::string name = lower_case(material.name);
  return std::ranges::any_of(words, [&](std::string_view word) { return name.contains(word); });
}

/// A coarse patch would sink into what it lies on, so it gets raised copies of its vertices.
void lift_patch(MeshData& mesh, std::span<std::uint32_t> indices, float lift_m) {
  std::map<std::uint32_t, std::uint32_t> copies;
  for (std::uint32_t& index : indices) {
    const auto [copy, is_new] = copies.emplace(index, mesh.vertices.size());
    if (is_new) {
      RestVertex vertex = mesh.vertices[index];
      vertex.position += lift_m * vertex.normal;
      mesh.vertices.push_back(vertex);
      mesh.paint.push_back(mesh.paint[index]);
    }
    index = copy->second;
  }
}

void add_coarser(MeshData& mesh, const CrowdModel& levels, std::size_t primitive) {
  const Mesh& full = levels.avatar->mesh;
  DrawPart& part = mesh.parts[primitive];
  // The layers of a face must keep their order, and simplifying spares them.
  const bool morphs = std::ranges::any_of(full.primitives[primitive].indices, [&](std::uint32_t i) {
    return mesh.vertices[i].end_delta > mesh.vertices[i].first_delta;
  });
  const bool patch =
      levels.meshes.size() > 1 && !morphs && is_patch(full, primitive, 0.005f * levels.height_m);
  for (const MeshLevel& level : std::span(levels.meshes).subspan(1)) {
    std::vector<std::uint32_t> indices = level.indices[primitive];
    if (!part.surface.is(Feature::blended))
      meshopt_optimizeVertexCache(indices.data(), indices.data(), indices.size(),
                                  full.vertices.size());
    if (patch) lift_patch(mesh, indices, std::min(0.7f * level.error_m, 0.01f * levels.height_m));
    part.coarser.emplace_back(mesh.indices.size(), indices.size());
    mesh.indices.insert(mesh.indices.end(), indices.begin(), indices.end());
  }
}

}  // namespace

void add_levels(MeshData& mesh, const CrowdModel& levels) {
  const Mesh& full = levels.avatar->mesh;
  for (RestVertex& vertex : mesh.vertices)
    for (std::uint32_t i = vertex.first_delta; i < vertex.end_delta; ++i) {
      const Delta& delta = mesh.deltas[i];
      vertex.position += full.morphs[delta.morph].rest_weight * delta.position;
      vertex.normal += full.morphs[delta.morph].rest_weight * delta.normal;
    }
  for (std::size_t i = 0; i < mesh.parts.size(); ++i) {
    DrawPart& part = mesh.parts[i];
    part.surface.features |=
        bit(Feature::instanced) | (takes_dye(full.primitives[i].material) ? bit(Feature::dyed) : 0);
    // Coarse triangles lie across what the mask shows and hides, so all of them need it.
    if (part.surface.is(Feature::masked))
      part.partial = {part.solid.first_index,
                      std::exchange(part.solid.index_count, 0) + part.partial.index_count};
    add_coarser(mesh, levels, i);
  }
}

}  // namespace baolero::gpu
