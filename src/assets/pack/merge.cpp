#include <algorithm>

#include "atlas.hpp"
#include "steps.hpp"

namespace baolero::packing {
namespace {

using Parts = std::vector<std::size_t>;

/// Primitives that `likeness` gives equal materials, and that one mesh may hold. It gives nothing
/// for one that must stay apart. Only groups of two or more are returned, the largest first.
template <class Likeness>
std::vector<Parts> find_alike(const Avatar& avatar, Likeness likeness) {
  const std::vector<bool> morphing = find_morphing(avatar.mesh);
  std::vector<std::tuple<Material, Viewers, bool>> keys;
  std::vector<Parts> groups;
  for (std::size_t part = 0; part < morphing.size(); ++part) {
    const std::optional<Material> like = is_bound(avatar, part) ? std::nullopt : likeness(part);
    if (!like) continue;
    const std::tuple<Material, Viewers, bool> key{*like, avatar.mesh.primitives[part].viewers,
                                                  morphing[part]};
    const std::size_t place = std::ranges::find(keys, key) - keys.begin();
    if (place == keys.size()) {
      keys.push_back(key);
      groups.emplace_back();
    }
    groups[place].push_back(part);
  }
  std::erase_if(groups, [](const Parts& group) { return group.size() < 2; });
  std::ranges::stable_sort(groups, std::greater(), &Parts::size);
  return groups;
}

/// Moves their triangles to the first, in order, and leaves the rest empty.
void join_parts(Mesh& mesh, const Parts& parts, const Material& material) {
  Primitive& first = mesh.primitives[parts[0]];
  for (const std::size_t part : std::span(parts).subspan(1))
    std::ranges::copy(std::exchange(mesh.primitives[part].indices, {}),
                      std::back_inserter(first.indices));
  first.material = material;
}

/// What blends is drawn in an order, which merging would change.
std::optional<Material> nameless(Material material) {
  material.name.clear();
  return material.alpha_mode == AlphaMode::blend ? std::nullopt : std::optional(material);
}

void merge_equals(Avatar& avatar) {
  auto& primitives = avatar.mesh.primitives;
  for (const Parts& group :
       find_alike(avatar, [&](std::size_t part) { return nameless(primitives[part].material); }))
    join_parts(avatar.mesh, group, Material(primitives[group[0]].material));
}

/// Whether another primitive shows a texture of this one, which an atlas would then repeat.
bool shares_texture(const Mesh& mesh, std::size_t part) {
  const TextureUse& base = mesh.primitives[part].material.textures[Slot::base];
  return base.used() && std::ranges::count_if(mesh.primitives, [&](const Primitive& other) {
                          return other.material.textures[Slot::base].texture == base.texture;
                        }) > 1;
}

void join_on_atlas(Avatar& avatar, std::span<const Tile> tiles, Size size,
                   const Material& material) {
  Parts parts;
  for (const Tile& tile : tiles) parts.push_back(tile.part);
  join_parts(avatar.mesh, parts, paint_atlas(avatar, tiles, size, material));
}

/// Whether an atlas takes little more memory than the textures that it replaces.
bool is_thrifty(std::span<const Tile> tiles, Size size) {
  float texels = 256 * 256;
  for (const Tile& tile : tiles) texels += 1.15f * tile.texels.x * tile.texels.y;
  return static_cast<float>(size.width * size.height) <= texels;
}

/// Materials that differ only in their pictures, or in flat colours, with every texel kept.
void merge_unseen(Avatar& avatar, int side_px) {
  std::vector<Tile> tile_of(avatar.mesh.primitives.size());
  const auto likeness = [&](std::size_t part) {
    auto like = nameless(avatar.mesh.primitives[part].material);
    const auto tile = make_tile(avatar, part, 1.05f);
    if (!like || !tile || shares_texture(avatar.mesh, part)) return std::optional<Material>();
    tile_of[part] = *tile;
    // An atlas has one fineness, so the textures of a slot must be as fine beside the others.
    for (const Slot slot : all_slots)
      if (TextureUse& use = like->textures[slot]; slot != Slot::matcap && use.used())
        use = {.texture = 0,
               .scale = Vec2(avatar.textures[use.texture].image.size.width / tile->texels.x)};
    if (tile->texels == Vec2(0)) like->base_colour = like->shade_colour = Vec3(1);
    return like;
  };
  for (const Parts& group : find_alike(avatar, likeness)) {
    std::vector<std::vector<Tile>> pages;
    for (const std::size_t part : group) {
      const auto page = std::ranges::find_if(pages, [&](std::vector<Tile> tiles) {
        tiles.push_back(tile_of[part]);
        const auto size = place_tiles(tiles, 1, side_px);
        return size && is_thrifty(tiles, *size);
      });
      (page == pages.end() ? pages.emplace_back() : *page).push_back(tile_of[part]);
    }
    for (std::vector<Tile>& tiles : pages)
      if (const auto size = place_tiles(tiles, 1, side_px); size && tiles.size() > 1)
        join_on_atlas(avatar, tiles, *size,
                      Material(avatar.mesh.primitives[tiles[0].part].material));
  }
}

/// That of the largest, made able to show the others.
Material compromise(const Mesh& mesh, const Parts& parts) {
  Material merged =
      mesh
          .primitives[std::ranges::max(
              parts, {}, [&](std::size_t part) { return mesh.primitives[part].indices.size(); })]
          .material;
  for (const std::size_t part : parts) {
    const Material& own = mesh.primitives[part].material;
    merged.double_sided |= own.double_sided;
    if (own.alpha_mode != AlphaMode::mask) continue;
    merged.alpha_mode = AlphaMode::mask;
    merged.alpha_cutoff = std::clamp(own.alpha_cutoff, 0.05f, 0.95f);
  }
  return merged;
}

/// Materials of one kind, which lose their finer settings, and texels if the atlas is too small.
void merge_to_budget(Avatar& avatar, const Profile& profile) {
  const auto& primitives = avatar.mesh.primitives;
  std::vector<Tile> tile_of(primitives.size());
  const auto likeness = [&](std::size_t part) -> std::optional<Material> {
    const auto tile = make_tile(avatar, part, 4);
    if (!tile) return std::nullopt;
    tile_of[part] = *tile;
    const Material& own = primitives[part].material;
    return Material{
        .shading = own.shading,
        .alpha_mode = own.alpha_mode == AlphaMode::blend ? AlphaMode::blend : AlphaMode::opaque,
        .outline_width = own.outline_width > 0 ? 1.f : 0.f,
        .outline_in_screen = own.outline_in_screen,
        .blend_writes_depth = own.blend_writes_depth};
  };
  std::size_t draws = primitives.size();
  for (Parts& group : find_alike(avatar, likeness)) {
    if (draws <= profile.max_draws) return;
    std::ranges::stable_sort(
        group, {}, [&](std::size_t part) { return primitives[part].material.queue_offset; });
    std::vector<Tile> tiles;
    for (const std::size_t part : group) tiles.push_back(tile_of[part]);
    constexpr int most_shrinkings = 40;
    for (int i = 0; i < most_shrinkings; ++i) {
      const auto size =
          place_tiles(tiles, std::pow(0.92f, static_cast<float>(i)), profile.atlas_side_px);
      if (!size) continue;
      join_on_atlas(avatar, tiles, *size, compromise(avatar.mesh, group));
      draws -= group.size() - 1;
      break;
    }
  }
}

}  // namespace

void merge_materials(Avatar& avatar, const Profile& profile) {
  merge_equals(avatar);
  rebuild_vertices(avatar);
  merge_unseen(avatar, profile.atlas_side_px);
  rebuild_vertices(avatar);
  if (profile.max_draws > 0) merge_to_budget(avatar, profile);
  rebuild_vertices(avatar);
}

}  // namespace baolero::packing
