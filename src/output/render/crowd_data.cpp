#include "crowd_data.hpp"

#include <meshoptimizer.h>

#include <algorithm>
#include <cctype>
#include <map>

#include "patches.hpp"

namespace baolero::gpu {
namespace {

/// Skin and eyes keep their colours, and only a material's name tells them from the rest.
bool takes_dye(const Material& material) {
  constexpr auto words = std::to_array<std::string_view>(
      {"hair", "shine", "mane", "streak", "cloth", "outfit", "top", "bottom", "shirt", "skirt",
       "dress", "jacket", "coat", "pocket", "trim", "accent", "dough", "crease"});
  std::string name = material.name;
  for (char& letter : name) letter = static_cast<char>(std::tolower(letter & 0xff));
  return std::ranges::any_of(words, [&](std::string_view word) { return name.contains(word); });
}

void add_vertices(CrowdMeshes& all, const MeshData& own, const Mesh& mesh) {
  const auto first_delta = static_cast<std::uint32_t>(all.deltas.size());
  for (RestVertex vertex : own.vertices) {
    for (std::uint32_t i = vertex.first_delta; i < vertex.end_delta; ++i) {
      const Delta& delta = own.deltas[i];
      vertex.position += mesh.morphs[delta.morph].rest_weight * delta.position;
      vertex.normal += mesh.morphs[delta.morph].rest_weight * delta.normal;
    }
    vertex.first_delta += first_delta;
    vertex.end_delta += first_delta;
    all.vertices.push_back(vertex);
  }
  all.paint.insert(all.paint.end(), own.paint.begin(), own.paint.end());
  all.deltas.insert(all.deltas.end(), own.deltas.begin(), own.deltas.end());
}

/// A coarse patch would sink into what it lies on, so it gets raised copies of its vertices.
void lift_patch(CrowdMeshes& all, std::size_t first_vertex, std::span<std::uint32_t> indices,
                float lift_m) {
  std::map<std::uint32_t, std::uint32_t> copies;
  for (std::uint32_t& index : indices) {
    const auto [copy, is_new] = copies.emplace(index, all.vertices.size() - first_vertex);
    if (is_new) {
      RestVertex vertex = all.vertices[first_vertex + index];
      vertex.position += lift_m * vertex.normal;
      all.vertices.push_back(vertex);
      all.paint.push_back(all.paint[first_vertex + index]);
    }
    index = copy->second;
  }
}

void add_kind(CrowdMeshes& all, const std::shared_ptr<const CrowdModel>& model) {
  const Mesh& mesh = model->avatar->mesh;
  const MeshData own = pack_mesh(*model->avatar);
  CrowdKind kind{model, static_cast<std::int32_t>(all.vertices.size()), own.parts,
                 std::vector<std::vector<Draw>>(model->meshes.size())};
  kind.screen_outline = own.screen_outline;
  add_vertices(all, own, mesh);
  for (std::size_t i = 0; i < kind.parts.size(); ++i) {
    const Material& material = mesh.primitives[i].material;
    if (!material.outline_in_screen)
      kind.outline_m = std::max(kind.outline_m, material.outline_width);
    auto& [surface, solid, partial] = kind.parts[i];
    surface.features |= bit(Feature::instanced) | (takes_dye(material) ? bit(Feature::dyed) : 0);
    // Coarse triangles lie across what the mask shows and hides, so all of them need it.
    const Draw shown{solid.first_index, solid.index_count + partial.index_count};
    if (surface.is(Feature::masked)) std::tie(solid, partial) = std::pair(Draw{}, shown);

    const auto add_draw = [&](std::size_t level, std::span<const std::uint32_t> indices) {
      kind.draws[level].push_back({static_cast<std::uint32_t>(all.indices.size()),
                                   static_cast<std::uint32_t>(indices.size())});
      all.indices.insert(all.indices.end(), indices.begin(), indices.end());
    };
    add_draw(0, std::span(own.indices).subspan(shown.first_index, shown.index_count));
    // The layers of a face must keep their order, and simplifying spares them.
    const bool morphs = std::ranges::any_of(mesh.primitives[i].indices, [&](std::uint32_t index) {
      return own.vertices[index].end_delta > own.vertices[index].first_delta;
    });
    const bool patch =
        kind.draws.size() > 1 && !morphs && is_patch(mesh, i, 0.005f * model->height_m);
    for (std::size_t level = 1; level < kind.draws.size(); ++level) {
      std::vector<std::uint32_t> indices = model->meshes[level].indices[i];
      if (!surface.is(Feature::blended))
        meshopt_optimizeVertexCache(indices.data(), indices.data(), indices.size(),
                                    own.vertices.size());
      const float lift_m = std::min(0.7f * model->meshes[level].error_m, 0.01f * model->height_m);
      if (patch) lift_patch(all, kind.first_vertex, indices, lift_m);
      add_draw(level, indices);
    }
  }
  all.kinds.push_back(std::move(kind));
}

/// An outline thins away before it is too fine to see, and is then not drawn.
float outline_share(const CrowdKind& kind, const CrowdCopy& copy, Size size) {
  const float tall_px = kind.model->height_m * copy.px_per_m;
  // One of a fixed width on the screen would swallow a small figure.
  const float of_screen = kind.screen_outline > 0 ? ramp(0.08f, 0.16f, tall_px / size.height) : 0;
  return std::max(of_screen, ramp(0.15f, 0.35f, kind.outline_m * copy.px_per_m));
}

/// Under the body and, for one who is large enough to show it, under each foot.
void add_blobs(const CrowdModel& model, const CrowdCopy& copy, std::span<BlobShadow> blobs,
               std::uint32_t& count) {
  const Avatar& avatar = *model.avatar;
  const float height_m = model.height_m * glm::length(copy.matrices[0][1]);
  const auto add = [&](Bone bone, float radius, float darkness, float fading) {
    if (!avatar.skeleton.has(bone) || darkness <= 0) return;
    const Vec3 rest = avatar.proportions.rest[bone];
    const Vec3 now = transform_point(copy.skin_matrix(model, avatar.skeleton.humanoid[bone]), rest);
    const float lift = std::max(now.y / height_m - rest.y / model.height_m, 0.f);
    blobs[count++] = {Vec4(flatten(now), 1), radius * height_m, darkness / (1 + fading * lift)};
  };
  const float girth = avatar.soft_body ? 0.55f : 0.33f;
  add(Bone::hips, girth, 0.6f, 3);
  add(Bone::chest, girth, 0.5f, 3);
  const float feet = 0.6f * ramp(60, 120, model.height_m * copy.px_per_m);
  for (const Side side : both_sides) {
    add(leg(side).end, 0.13f, feet, 20);
    if (avatar.four_legged) add(arm(side).end, 0.13f, feet, 20);
  }
}

}  // namespace

CrowdMeshes pack_crowd(std::span<const std::shared_ptr<const CrowdModel>> models) {
  CrowdMeshes all;
  for (const auto& model : models) add_kind(all, model);
  return all;
}

CrowdPlan plan_crowd(const Crowd& crowd, std::span<const CrowdKind> kinds, Size size,
                     const CrowdBuffers& buffers) {
  const auto copies = crowd.copies();
  std::vector<std::size_t> seen;
  for (std::size_t i = 0; i < copies.size(); ++i)
    if (copies[i].visible) seen.push_back(i);
  // The near hide the far before those are shaded.
  std::ranges::stable_sort(seen, {}, [&](std::size_t i) {
    return std::tuple(copies[i].mesh, copies[i].model, -copies[i].px_per_m);
  });

  CrowdPlan plan;
  std::uint32_t instances = 0;
  std::uint32_t joints = 0;
  std::int32_t weights = 0;
  for (const std::size_t i : seen) {
    const CrowdCopy& copy = copies[i];
    const CrowdModel& model = *kinds[copy.model].model;
    if (plan.batches.empty() || plan.batches.back().kind != copy.model ||
        plan.batches.back().mesh != copy.mesh)
      plan.batches.push_back({copy.model, copy.mesh, instances});
    const float outline = outline_share(kinds[copy.model], copy, size);
    ++plan.batches.back().count;
    plan.batches.back().outlined += outline > 0 ? 1 : 0;

    const Dye dye = crowd.member(i).dye;
    buffers.instances[instances++] = {Vec4(dye.tint, dye.hue), joints,
                                      copy.morph_weights.empty() ? -1 : weights, outline};
    for (int joint = 0; joint < std::ssize(model.ranks); ++joint)
      buffers.joints[joints++] = glm::mat3x4(glm::transpose(copy.skin_matrix(model, joint)));
    for (std::size_t m = 0; m < copy.morph_weights.size(); ++m)
      buffers.weights[weights++] = copy.morph_weights[m] - model.avatar->mesh.morphs[m].rest_weight;
    add_blobs(model, copy, buffers.blobs, plan.blob_count);
  }
  return plan;
}

}  // namespace baolero::gpu
