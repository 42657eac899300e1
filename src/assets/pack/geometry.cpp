#include <meshoptimizer.h>

#include <algorithm>
#include <map>
#include <numbers>

#include "steps.hpp"

namespace baolero::packing {
namespace {

using JointSet = std::vector<std::uint16_t>;

/// Fills one draw after another, each time with the triangles that add the fewest joints to it.
std::vector<std::vector<std::uint32_t>> split_by_joints(const Mesh& mesh,
                                                        std::span<const std::uint32_t> indices,
                                                        std::size_t max_bones) {
  constexpr std::size_t waiting = SIZE_MAX;
  std::map<JointSet, std::size_t> draw_of;
  for (std::size_t i = 0; i < indices.size(); i += 3)
    draw_of.emplace(joints_of(mesh, indices.subspan(i, 3)), waiting);
  std::size_t draws = 0;
  for (std::size_t left = draw_of.size(); left > 0; ++draws) {
    JointSet palette;
    const auto is_new = [&](std::uint16_t joint) { return !std::ranges::contains(palette, joint); };
    for (;;) {
      const JointSet* best = nullptr;
      std::size_t fewest = SIZE_MAX;
      for (auto& [joints, draw] : draw_of) {
        if (draw != waiting) continue;
        const std::size_t added = std::ranges::count_if(joints, is_new);
        if (added == 0) {
          draw = draws;
          --left;
        } else if (added < fewest) {
          fewest = added;
          best = &joints;
        }
      }
      if (!best || (!palette.empty() && palette.size() + fewest > max_bones)) break;
      std::ranges::copy_if(*best, std::back_inserter(palette), is_new);
    }
  }
  std::vector<std::vector<std::uint32_t>> split(draws);
  for (std::size_t i = 0; i < indices.size(); i += 3)
    std::ranges::copy(
        indices.subspan(i, 3),
        std::back_inserter(split[draw_of.at(joints_of(mesh, indices.subspan(i, 3)))]));
  return split;
}

/// A quarter of a texel of the finest texture.
float uv_step(const Avatar& avatar, const Material& material) {
  float texels = 256;
  for (const TextureUse& use : material.textures.values) {
    if (!use.used()) continue;
    const Size size = avatar.textures[use.texture].image.size;
    texels =
        std::max({texels, size.width * std::abs(use.scale.x), size.height * std::abs(use.scale.y)});
  }
  return grid_below(0.25f / std::min(texels, 1e6f));
}

}  // namespace

float grid_below(float value) { return std::exp2(std::floor(std::log2(value))); }

float snap_mesh(Avatar& avatar, const Profile& profile) {
  if (profile.precision_m <= 0) return 0;
  Mesh& mesh = avatar.mesh;
  // Rounding moves a point by at most half the diagonal of a cell.
  const float step_m = grid_below(2 * profile.precision_m / std::numbers::sqrt3_v<float>);
  float moved_m = 0;
  for (Vertex& vertex : mesh.vertices) {
    const Vec3 place = snapped(vertex.position, step_m);
    moved_m = std::max(moved_m, glm::distance(std::exchange(vertex.position, place), place));
    vertex.colour = snapped(vertex.colour, 1.f / 4096);
  }
  for (const Primitive& primitive : mesh.primitives)
    for (const float step = uv_step(avatar, primitive.material);
         const std::uint32_t index : primitive.indices)
      for (Vec2& uv : mesh.vertices[index].uvs) uv = snapped(uv, step);
  const float normal_step = std::exp2(static_cast<float>(2 - profile.normal_bits));
  for (Morph& morph : mesh.morphs)
    for (MorphDelta& delta : morph.deltas) {
      delta.position = snapped(delta.position, step_m);
      delta.normal = snapped(delta.normal, normal_step);
    }
  return moved_m;
}

void limit_bones(Avatar& avatar, std::size_t max_bones) {
  if (max_bones == 0) return;
  std::vector<Primitive> draws;
  std::vector<std::size_t> sources;
  for (std::size_t part = 0; part < avatar.mesh.primitives.size(); ++part) {
    const Primitive& whole = avatar.mesh.primitives[part];
    for (auto& indices : split_by_joints(avatar.mesh, whole.indices, max_bones)) {
      draws.push_back(
          {.material = whole.material, .indices = std::move(indices), .viewers = whole.viewers});
      sources.push_back(part);
    }
  }
  replace_primitives(avatar, std::move(draws), sources);
}

void order_triangles(Mesh& mesh, bool for_codec) {
  const auto order = [&](std::vector<std::uint32_t>& indices) {
    std::uint32_t* first = indices.data();
    if (for_codec)
      meshopt_optimizeVertexCacheStrip(first, first, indices.size(), mesh.vertices.size());
    else
      meshopt_optimizeVertexCache(first, first, indices.size(), mesh.vertices.size());
  };
  for (Primitive& primitive : mesh.primitives) {
    if (primitive.material.alpha_mode == AlphaMode::blend) continue;
    order(primitive.indices);
    for (auto& level : primitive.coarser) order(level);
  }
}

}  // namespace baolero::packing
