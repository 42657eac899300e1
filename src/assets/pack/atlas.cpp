#include "atlas.hpp"

#include <algorithm>
#include <climits>

#include "pictures.hpp"

namespace baolero::packing {
namespace {

/// Round each tile its texture goes on for this far, and tiles keep to a grid of this size, so the
/// first mipmaps are those that it had.
constexpr int gutter_px = 8;

Vec2 as_vector(Size size) { return {size.width, size.height}; }

/// The numbers of a material that multiply a slot's texture, by its channels.
std::array<float*, 4> factors_of(Material& material, Slot slot) {
  const auto channels = [](Vec3& colour) {
    return std::array<float*, 4>{&colour.r, &colour.g, &colour.b};
  };
  const bool toon = material.shading == Shading::mtoon;
  if (slot == Slot::base)
    return {&material.base_colour.r, &material.base_colour.g, &material.base_colour.b,
            &material.opacity};
  if (slot == Slot::emissive && material.shading != Shading::unlit)
    return channels(material.emissive_colour);
  if (slot == Slot::shade && toon) return channels(material.shade_colour);
  if (slot == Slot::rim && toon) return channels(material.rim_colour);
  if (slot == Slot::outline_width && toon) return {nullptr, &material.outline_width};
  if (slot == Slot::metal_rough && material.shading == Shading::pbr)
    return {nullptr, &material.roughness, &material.metallic};
  return {};
}

Vec4 factor_of(Material material, Slot slot) {
  if (material.alpha_mode == AlphaMode::opaque) material.opacity = 1;
  Vec4 factor(1);
  for (int i = 0; const float* value : factors_of(material, slot)) factor[i++] = value ? *value : 1;
  return factor;
}

Pixel blank_for(Slot slot) {
  if (slot == Slot::normal) return {128, 128, 255, 255};
  return slot == Slot::shading_shift ? Pixel{0, 0, 0, 255} : Pixel{255, 255, 255, 255};
}

int wrapped(int index, int count, Wrap wrap) {
  if (wrap == Wrap::clamp) return std::clamp(index, 0, count - 1);
  const int period = wrap == Wrap::mirror ? 2 * count : count;
  const int inside = (index % period + period) % period;
  return inside < count ? inside : period - 1 - inside;
}

Vec4 sample_smoothly(const Image& image, const Sampler& sampler, Vec2 uv, bool colour) {
  const Vec2 place = uv * as_vector(image.size) - 0.5f;
  const glm::ivec2 first = glm::floor(place);
  const Vec2 share = place - Vec2(first);
  const auto texel = [&](int x, int y) {
    return to_values(image.at(wrapped(first.x + x, image.size.width, sampler.across),
                              wrapped(first.y + y, image.size.height, sampler.down)),
                     colour);
  };
  return glm::mix(glm::mix(texel(0, 0), texel(1, 0), share.x),
                  glm::mix(texel(0, 1), texel(1, 1), share.x), share.y);
}

void paint_tile(Image& atlas, const Avatar& avatar, const Tile& tile, Slot slot, Vec4 tint,
                Vec4 lift) {
  const Material& material = avatar.mesh.primitives[tile.part].material;
  const TextureUse& use = material.textures[slot];
  const bool colour = holds_colour(slot);
  const Vec2 uv_per_px = (tile.high - tile.low) / Vec2(tile.size_px);
  Image source({1, 1}, blank_for(slot));
  if (use.used()) {
    const Image& whole = avatar.textures[use.texture].image;
    const glm::ivec2 size = glm::clamp(glm::round(1.f / uv_per_px), Vec2(1), as_vector(whole.size));
    source = shrink(whole, {size.x, size.y}, colour);
  }
  for (int y = -gutter_px; y < tile.size_px.y + gutter_px; ++y)
    for (int x = -gutter_px; x < tile.size_px.x + gutter_px; ++x) {
      Vec4 value =
          lift + tint * sample_smoothly(source, use.sampler,
                                        tile.low + (Vec2(x, y) + 0.5f) * uv_per_px, colour);
      if (material.alpha_mode == AlphaMode::opaque) value.a = 1;
      atlas.at(tile.at_px.x + x, tile.at_px.y + y) = to_pixel(value, colour);
    }
}

/// The shading shift is a number plus a multiple of a texture. These are its two extremes.
Vec2 shifts_of(const Material& material) {
  const bool textured = material.textures[Slot::shading_shift].used();
  return material.shading_shift + Vec2(0, textured ? material.shading_shift_scale : 0);
}

/// What a tile's texels are multiplied by, and what is then added, to look as they did.
std::pair<Vec4, Vec4> tint_for(const Material& own, const Material& merged, Slot slot) {
  if (slot == Slot::shading_shift) {
    const Vec2 shares =
        (shifts_of(own) - merged.shading_shift) / std::max(merged.shading_shift_scale, 1e-6f);
    return {Vec4(Vec3(shares[1] - shares[0]), 1), Vec4(Vec3(shares[0]), 0)};
  }
  Vec4 tint = (factor_of(own, slot) + 1e-9f) / (factor_of(merged, slot) + 1e-9f);
  if (slot <= Slot::shade && own.alpha_mode == AlphaMode::mask)
    tint.a *= (merged.alpha_cutoff + 1e-3f) / (own.alpha_cutoff + 1e-3f);
  return {tint, Vec4(0)};
}

/// The merged material gets the greatest of each factor, and each tile its own share of that.
void paint_slot(Avatar& avatar, std::span<const Tile> tiles, Size size, Slot slot,
                Material& merged) {
  const auto material_of = [&](const Tile& tile) -> const Material& {
    return avatar.mesh.primitives[tile.part].material;
  };
  Vec4 greatest(0);
  for (const Tile& tile : tiles) greatest = glm::max(greatest, factor_of(material_of(tile), slot));
  for (int i = 0; float* value : factors_of(merged, slot))
    if (const float factor = greatest[i++]; value) *value = factor;
  bool needed = false;
  if (slot == Slot::shading_shift && merged.shading == Shading::mtoon) {
    Bounds range;
    for (const Tile& tile : tiles)
      for (const int end : {0, 1}) range.add(Vec3(shifts_of(material_of(tile))[end]));
    merged.shading_shift = range.low.x;
    needed = range.size().x > 0;
    if (needed) merged.shading_shift_scale = range.size().x;
  }
  float fineness = 0;
  for (const Tile& tile : tiles) {
    const TextureUse& use = material_of(tile).textures[slot];
    needed |= use.used() || factor_of(material_of(tile), slot) != greatest;
    if (use.used())
      fineness = std::max(fineness, avatar.textures[use.texture].image.size.width *
                                        (tile.high.x - tile.low.x) / tile.size_px.x);
  }
  merged.textures[slot] = {};
  if (!needed) return;

  Image atlas(size, blank_for(slot));
  for (const Tile& tile : tiles) {
    const auto [tint, lift] = tint_for(material_of(tile), merged, slot);
    paint_tile(atlas, avatar, tile, slot, tint, lift);
  }
  // A slot whose textures are coarser than the finest needs no more texels than they had.
  for (int halvings = 0;
       halvings < 2 && fineness <= 0.5f && std::max(size.width, size.height) > 256; ++halvings) {
    size = {size.width / 2, size.height / 2};
    fineness *= 2;
  }
  merged.textures[slot] = {.texture = static_cast<int>(avatar.textures.size()),
                           .sampler = {Wrap::clamp, Wrap::clamp}};
  avatar.textures.push_back({shrink(atlas, size, holds_colour(slot))});
}

/// Lays the tiles, which are sorted by height, in rows. Returns the corner that they reach.
glm::ivec2 lay_rows(std::span<Tile* const> tiles, int width_px) {
  glm::ivec2 next(0);
  glm::ivec2 reach(0);
  for (Tile* tile : tiles) {
    const glm::ivec2 cell = (tile->size_px + 3 * gutter_px - 1) / gutter_px * gutter_px;
    if (next.x + cell.x > width_px) next = {0, reach.y};
    tile->at_px = next + gutter_px;
    reach = glm::max(reach, next + cell);
    next.x += cell.x;
  }
  return reach;
}

}  // namespace

std::optional<Tile> make_tile(const Avatar& avatar, std::size_t part, float most_repeats) {
  const Primitive& primitive = avatar.mesh.primitives[part];
  const Material& material = primitive.material;
  if (material.uv_scroll_per_s != Vec2(0) || material.uv_turn_per_s != 0) return std::nullopt;
  Tile tile{.part = part};
  for (const Slot slot : all_slots) {
    const TextureUse& use = material.textures[slot];
    if (!use.used() || slot == Slot::matcap) continue;
    if (use != TextureUse{.texture = use.texture, .sampler = use.sampler} ||
        !use.sampler.smooth_near)
      return std::nullopt;
    tile.texels = glm::max(tile.texels, as_vector(avatar.textures[use.texture].image.size));
  }
  if (tile.texels == Vec2(0)) return tile;
  Bounds bounds;
  for (const std::uint32_t index : primitive.indices)
    bounds.add(Vec3(avatar.mesh.vertices[index].uvs[0], 0));
  constexpr float farthest = 1000;
  if (std::max(bounds.size().x, bounds.size().y) > most_repeats ||
      glm::length(bounds.low) > farthest)
    return std::nullopt;
  const Vec2 cells = tile.texels / float{gutter_px};
  tile.low = glm::floor(Vec2(bounds.low) * cells) / cells;
  tile.high = glm::max(glm::ceil(Vec2(bounds.high) * cells) / cells, tile.low + 1.f / cells);
  return tile;
}

std::optional<Size> place_tiles(std::span<Tile> tiles, float scale, int max_side_px) {
  std::vector<Tile*> tallest_first;
  for (Tile& tile : tiles) {
    tile.size_px =
        glm::max(glm::round((tile.high - tile.low) * tile.texels * scale), float{gutter_px});
    tallest_first.push_back(&tile);
  }
  std::ranges::stable_sort(tallest_first, std::greater(),
                           [](const Tile* tile) { return tile->size_px.y; });
  int best_width = 0;
  int least = INT_MAX;
  for (int sixteenths = 1; sixteenths <= 16; ++sixteenths) {
    const int width = max_side_px * sixteenths / 16;
    const glm::ivec2 reach = lay_rows(tallest_first, width);
    if (std::max(reach.x, reach.y) > max_side_px || reach.x * reach.y >= least) continue;
    least = reach.x * reach.y;
    best_width = width;
  }
  if (least == INT_MAX) return std::nullopt;
  const glm::ivec2 reach = lay_rows(tallest_first, best_width);
  return Size{reach.x, reach.y};
}

Material paint_atlas(Avatar& avatar, std::span<const Tile> tiles, Size size, Material merged) {
  for (const Slot slot : all_slots)
    if (slot != Slot::matcap) paint_slot(avatar, tiles, size, slot, merged);
  std::vector<bool> moved(avatar.mesh.vertices.size());
  for (const Tile& tile : tiles)
    for (const std::uint32_t index : avatar.mesh.primitives[tile.part].indices) {
      if (moved[index]) continue;
      moved[index] = true;
      Vec2& uv = avatar.mesh.vertices[index].uvs[0];
      const Vec2 share =
          tile.texels == Vec2(0) ? Vec2(0.5f) : (uv - tile.low) / (tile.high - tile.low);
      uv = (Vec2(tile.at_px) + share * Vec2(tile.size_px)) / as_vector(size);
    }
  return merged;
}

}  // namespace baolero::packing
