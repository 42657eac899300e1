#include "raster_edges.hpp"
#include "raster_shading.hpp"
#include "resolve.hpp"

namespace baolero::gpu::raster {
namespace {

/// What is solid and costly to shade first lays down its depth, a hair too far off, so that only
/// the nearest of it is shaded.
enum class TilePass : std::uint8_t { depth, colour };

bool is_costly_solid(const Brush& brush) {
  using enum Feature;
  return brush.kind == Kind::surface &&
         (brush.variant.features & (bit(masked) | bit(blended) | bit(outline))) == 0;
}

/// A value that changes evenly over a tile.
struct Slope {
  float across, down, start;
};

BAOLERO_INLINE Slope slope_in(const Tile& tile, const glm::dvec3& line) {
  return {static_cast<float>(line.x), static_cast<float>(line.y),
          static_cast<float>(line.x * tile.origin.x + line.y * tile.origin.y + line.z)};
}

/// One triangle over one block.
struct Fragment {
  std::array<const Corner*, 3> corners;
  bool faces_camera;
  const Mat3* dye;
  std::array<Eight, 3> weights{};

  BAOLERO_INLINE Eight mixed(float a, float b, float c) const {
    return weights[0] * all(a) + weights[1] * all(b) + weights[2] * all(c);
  }
  BAOLERO_INLINE Eight value(int i) const {
    return mixed(corners[0]->values[i], corners[1]->values[i], corners[2]->values[i]);
  }
  BAOLERO_INLINE Three values(int first) const {
    return {value(first), value(first + 1), value(first + 2)};
  }
};

/// Samples that a mask hides are taken out of `covered`.
BAOLERO_INLINE Colour shade_surface(const RasterInput& scene, const Brush& brush,
                                    const Fragment& fragment, EightInts& covered) {
  using enum Feature;
  const PaintVertex& a = brush.mesh->paint[fragment.corners[0]->vertex];
  const PaintVertex& b = brush.mesh->paint[fragment.corners[1]->vertex];
  const PaintVertex& c = brush.mesh->paint[fragment.corners[2]->vertex];
  const MaterialData& material = *brush.material;
  Surface surface{{scene.frame, material}, brush, {}, fragment.values(3)};
  for (int set = 0; set < (brush.variant.second_uv_slots != 0 ? 2 : 1); ++set)
    surface.uvs[set] = {fragment.mixed(a.uvs[set].x, b.uvs[set].x, c.uvs[set].x),
                        fragment.mixed(a.uvs[set].y, b.uvs[set].y, c.uvs[set].y)};
  if (surface.is(uv_moves))
    surface.uvs = animate(material, surface.uvs,
                          surface.has(Slot::uv_mask) ? surface.tap(Slot::uv_mask).rgb.z : all(1));
  Colour texel{white(), all(1)};
  if (surface.has(Slot::base)) {
    texel = surface.tap(Slot::base);
    texel.rgb = to_linear(texel.rgb);
  }
  Colour base{texel.rgb * three(material.base_colour), texel.alpha * all(material.opacity)};
  if (surface.is(tinted)) {
    const auto& [first, second, third] = fragment.weights;
    base = {
        base.rgb * (three(a.colour) * first + three(b.colour) * second + three(c.colour) * third),
        base.alpha * fragment.mixed(a.colour.a, b.colour.a, c.colour.a)};
  }
  if (surface.is(masked)) {
    covered &= base.alpha >= all(material.alpha_cutoff);
    if (!any(covered)) return base;
  }
  const float side = surface.is(two_sided) && !fragment.faces_camera ? -1 : 1;
  const Three colour = to_srgb(
      apply_dye(surface.shade(texel.rgb, base.rgb, fragment.values(0), side), fragment.dye));
  const Eight alpha = surface.is(blended) ? saturate(base.alpha) : all(1);
  return {colour * alpha, alpha};
}

/// The fragment shaders, with their blending. `fixed` is the colour of a shadow.
template <Kind Of>
BAOLERO_INLINE EightInts shade(const RasterInput& scene, const Brush& brush,
                               const Fragment& fragment, const Three& fixed, const EightInts& under,
                               EightInts& covered) {
  if constexpr (Of == Kind::outline) {
    return pack(fragment.values(0));
  } else if constexpr (Of == Kind::toon) {
    return pack(mix(fragment.values(3), fragment.values(0), saturate(fragment.value(6))));
  } else if constexpr (Of == Kind::shadow) {
    const Uv place{fragment.value(0), fragment.value(1)};
    const Colour ground = unpack(under);
    if (brush.maps)
      return pack(ground.rgb * shadow_at((*brush.maps)[Slot::base], place, fixed), ground.alpha);
    const Eight within = most(1 - place.u * place.u - place.v * place.v, Eight{});
    return pack(ground.rgb * mix(white(), fixed, within * within * fragment.value(2)),
                ground.alpha);
  } else {
    const bool blends = brush.variant.is(Feature::blended);
    Colour top{};
    if constexpr (Of == Kind::painted)
      top = {fragment.values(0), blends ? fragment.value(3) : all(1)};
    else
      top = shade_surface(scene, brush, fragment, covered);
    if (!blends) return pack(top.rgb);
    const Colour behind = unpack(under);
    const Eight kept = 1 - top.alpha;
    return pack(top.rgb + behind.rgb * kept, top.alpha + behind.alpha * kept);
  }
}

/// A triangle's three edges, each positive inside it, and its depth.
struct Slopes {
  std::array<Slope, 3> edges;
  Slope depth;
  bool faces_camera;
};

BAOLERO_INLINE Slopes find_slopes(const Tile& tile, const Vec4& a, const Vec4& b, const Vec4& c) {
  const std::array lines{line_through(b, c), line_through(c, a), line_through(a, b)};
  const double turn = winding(a, lines[0]);
  const double sign = turn < 0 ? -1 : 1;
  const glm::dvec3 depth =
      (lines[0] * double{a.z} + lines[1] * double{b.z} + lines[2] * double{c.z}) * (1 / turn);
  return {{slope_in(tile, lines[0] * sign), slope_in(tile, lines[1] * sign),
           slope_in(tile, lines[2] * sign)},
          slope_in(tile, depth),
          turn < 0};
}

/// Narrows the columns to those that two rows of a triangle may cover.
BAOLERO_INLINE void narrow(const Slopes& slopes, int y, int& low, int& high) {
  float from = low;
  float to = high;
  for (const Slope& edge : slopes.edges) {
    const float best = edge.start + edge.down * y + std::max(edge.down, 0.f);
    if (edge.across > 0) from = std::max(from, -best / edge.across - 1);
    if (edge.across < 0) to = std::min(to, -best / edge.across + 1);
  }
  low = static_cast<int>(std::min<float>(from, tile_side));
  high = static_cast<int>(std::max(to, -1.f));
}

/// The least that is inside. A sample that is exactly on an edge goes to one of its two triangles.
BAOLERO_INLINE float inside_from(const Slope& edge) {
  return (edge.across != 0 ? edge.across : edge.down) > 0 ? 0 : 1e-37f;
}

/// Much of a set is of one colour.
BAOLERO_INLINE bool is_plain(const Brush& brush, const Corner& a, const Corner& b,
                             const Corner& c) {
  bool plain = !brush.variant.is(Feature::blended);
  for (int i = 0; i < 3; ++i) plain &= a.values[i] == b.values[i] && a.values[i] == c.values[i];
  return plain;
}

/// Gives the covered samples of a block the triangle's colour and depth.
template <Kind Of>
struct Filler {
  const RasterInput& scene;
  const Brush& brush;
  const Three& fixed;
  TilePass pass;
  bool plain;
  EightInts colour;
  bool writes_depth = brush.variant.is(Feature::writes_depth);

  BAOLERO_INLINE void fill(Block& block, Fragment& fragment, const Eight& depth,
                           EightInts covered) {
    if (Of == Kind::surface && pass == TilePass::depth) {
      block.depth = covered < 0 ? least(depth + 1e-6f, block.depth) : block.depth;
      return;
    }
    if (!any(covered)) return;
    if (!plain) {
      const Eight share = 1 / (fragment.weights[0] + fragment.weights[1] + fragment.weights[2]);
      for (Eight& weight : fragment.weights) weight *= share;
      colour = shade<Of>(scene, brush, fragment, fixed, block.colour, covered);
    }
    block.colour = covered < 0 ? colour : block.colour;
    if (writes_depth) block.depth = covered < 0 ? depth : block.depth;
  }
};

template <Kind Of>
BAOLERO_INLINE void fill_triangle(const RasterInput& scene, const Batch& batch,
                                  const Triangle& triangle, const Three& fixed, TilePass pass,
                                  Tile& tile) {
  const Corner& a = batch.corners[triangle.corners[0]];
  const Corner& b = batch.corners[triangle.corners[1]];
  const Corner& c = batch.corners[triangle.corners[2]];
  const Slopes slopes = find_slopes(tile, a.clip, b.clip, c.clip);
  Fragment fragment{{&a, &b, &c}, slopes.faces_camera};
  if (Of == Kind::surface && !batch.dyes.empty())
    fragment.dye = &batch.dyes[triangle.corners[0] / batch.patch->vertices.size()];
  const bool plain = Of == Kind::outline || (Of == Kind::painted && is_plain(batch.brush, a, b, c));
  Filler<Of> filler{
      scene, batch.brush,
      fixed, pass,
      plain, plain ? pack(three({a.values[0], a.values[1], a.values[2]})) : EightInts{}};
  const std::array limits{inside_from(slopes.edges[0]), inside_from(slopes.edges[1]),
                          inside_from(slopes.edges[2])};
  const int last_y = triangle.high.y;
  for (int y = triangle.low.y & ~1; y <= last_y; y += 2) {
    int low = triangle.low.x;
    int high = triangle.high.x;
    if (high - low > 24) narrow(slopes, y, low, high);
    const Eight ys = all(y) + Eight{0, 0, 0, 0, 1, 1, 1, 1};
    std::array<Eight, 3> starts{};
    for (int i = 0; i < 3; ++i)
      starts[i] = all(slopes.edges[i].down) * ys + all(slopes.edges[i].start);
    const Eight first_depth = all(slopes.depth.down) * ys + all(slopes.depth.start);
    Block* const row = &tile.blocks[static_cast<std::size_t>(y / 2) * blocks_across];
    Eight xs = all(low & ~3) + Eight{0, 1, 2, 3, 0, 1, 2, 3};
    for (int x = low >> 2; x <= high >> 2; ++x, xs += 4) {
      const Eight depth = all(slopes.depth.across) * xs + first_depth;
      EightInts covered = (depth <= row[x].depth) & (depth >= Eight{});
      for (int i = 0; i < 3; ++i) {
        fragment.weights[i] = all(slopes.edges[i].across) * xs + starts[i];
        covered &= fragment.weights[i] >= all(limits[i]);
      }
      filler.fill(row[x], fragment, depth, covered);
    }
  }
}

template <Kind Of>
BAOLERO_INLINE void fill_as(const RasterInput& scene, const Batch& batch, int index, TilePass pass,
                            Tile& tile) {
  const Three fixed = to_srgb(three(scene.frame.shadow_tint));
  for (const Triangle& triangle : batch.in_tile[index])
    fill_triangle<Of>(scene, batch, triangle, fixed, pass, tile);
}

BAOLERO_WIDE void fill_batch(const RasterInput& scene, const Batch& batch, int index, TilePass pass,
                             Tile& tile) {
  switch (batch.brush.kind) {
    using enum Kind;
    case toon:
      fill_as<toon>(scene, batch, index, pass, tile);
      break;
    case outline:
      fill_as<outline>(scene, batch, index, pass, tile);
      break;
    case painted:
      fill_as<painted>(scene, batch, index, pass, tile);
      break;
    case surface:
      fill_as<surface>(scene, batch, index, pass, tile);
      break;
    case shadow:
      fill_as<shadow>(scene, batch, index, pass, tile);
      break;
  }
}

BAOLERO_WIDE void clear(Tile& tile) {
  for (Block& block : tile.blocks) block = {all(1), EightInts{}};
}

}  // namespace

void clear_tile(const RasterInput& scene, int index, Tile& tile) {
  const glm::ivec2 low =
      scene.area.low + tile_px * glm::ivec2(index % scene.tiles.x, index / scene.tiles.x);
  tile.origin = glm::dvec2(2 * low) + 0.5;
  clear(tile);
}

void fill_tile(const RasterInput& scene, std::span<const Batch> batches, int index, Tile& tile) {
  for (const Batch& batch : batches)
    if (!batch.in_tile[index].empty() && is_costly_solid(batch.brush))
      fill_batch(scene, batch, index, TilePass::depth, tile);
  for (const Batch& batch : batches)
    if (!batch.in_tile[index].empty()) fill_batch(scene, batch, index, TilePass::colour, tile);
}

void lay_down(const RasterInput& scene, Tile& tile, Image& picture, std::span<float> depths) {
  const glm::ivec2 low = tile.origin / 2.;
  const Area area{low, glm::min(low + tile_px, scene.area.high)};
  const std::size_t width = 2 * static_cast<std::size_t>(area.high.x - area.low.x);
  const std::size_t stride = 2 * static_cast<std::size_t>(picture.size.width);
  for (int y = area.low.y; y < area.high.y; ++y) {
    const Block* row = &tile.blocks[static_cast<std::size_t>(y - area.low.y) * blocks_across];
    for (std::size_t half = 0; half < 2; ++half) {
      // What the upper row writes past its end, the lower one covers.
      for (std::size_t x = 0; x < width; x += 4)
        std::memcpy(&tile.two_rows[half * width + x],
                    reinterpret_cast<const Pixel*>(&row[x / 4].colour) + 4 * half,
                    4 * sizeof(Pixel));
      if (depths.empty()) continue;
      float* out = &depths[(2 * static_cast<std::size_t>(y) + half) * stride] + 2L * area.low.x;
      for (std::size_t x = 0; x < width; ++x) out[x] = row[x / 4].depth[4 * half + x % 4];
    }
    resolve_over(picture, {{area.low.x, y}, {area.high.x, y + 1}}, tile.two_rows);
  }
}

}  // namespace baolero::gpu::raster
