#include <algorithm>
#include <cmath>

#include "paint_blocks.hpp"

namespace baolero::painting {
namespace {

constexpr int band_rows = 8;

/// Some rows of the picture. Its areas start and end on whole blocks.
struct Band {
  Block* blocks;
  std::uint32_t* covered_by;
  int blocks_across;

  int row(int y) const { return y % band_rows * blocks_across; }
  Block& at(int x, int y) const { return blocks[row(y) + x / 8]; }
};

Area whole_blocks(Area area) {
  area.low.x &= ~7;
  area.high.x = (area.high.x + 7) & ~7;
  return area;
}

/// The pixels of a row whose middles lie in the triangle.
BAOLERO_INLINE std::pair<int, int> span_of(const Triangle& triangle, const Area& area, int y) {
  const float middle = y + 0.5f;
  const std::array edges{&triangle.whole,
                         middle < triangle.lower.top.y ? &triangle.upper : &triangle.lower};
  std::array<int, 2> ends{};
  for (int i = 0; i < 2; ++i)
    ends[i] = std::ceil(std::clamp<float>(edges[i]->x_at(middle) - 0.5f, area.low.x, area.high.x));
  return {std::min(ends[0], ends[1]), std::max(ends[0], ends[1])};
}

/// What lies under the block whose first pixel shows this place.
BAOLERO_INLINE Ink ink_under(const MipLevel& level, Vec2 first, Vec2 across) {
  // Only so does all that a block reads lie within a cell of its middle.
  if (3.5f * std::max(std::abs(across.x), std::abs(across.y)) + 2 >= MipLevel::cell_px)
    return Ink::mixed;
  const unsigned x =
      static_cast<int>(std::clamp<float>(first.x + 3.5f * across.x, 0, level.size.width));
  const unsigned y =
      static_cast<int>(std::clamp<float>(first.y + 3.5f * across.y, 0, level.size.height));
  return level.ink[y / MipLevel::cell_px * level.cells_across + x / MipLevel::cell_px];
}

BAOLERO_WIDE void mark_covered(const Step& step, std::uint32_t number, const Triangle& triangle,
                               const Area& area, Band band) {
  const Vec2 across = triangle.across;
  for (int y = area.low.y; y < area.high.y; ++y) {
    const auto [from, to] = span_of(triangle, area, y);
    const Vec2 start = triangle.start + 1.f * (y - triangle.area.low.y) * triangle.down;
    std::uint32_t* const covered_by = band.covered_by + band.row(y);
    for (int x = (from + 7) & ~7; x + 8 <= to; x += 8)
      if (covered_by[x / 8] == 0 &&
          ink_under(*step.level, start + 1.f * (x - triangle.area.low.x) * across, across) ==
              Ink::solid)
        covered_by[x / 8] = number;
  }
}

BAOLERO_WIDE void fill_triangle(const Step& step, std::uint32_t number, const Triangle& triangle,
                                const Area& area, Band band) {
  const MipLevel& level = *step.level;
  const PaintStyle style = step.style;
  const Block scale = scale_for(style.colour);
  const bool screened = style.screen != Vec3(0);
  const Eight last_x = all(level.stored.width - 2);
  const Eight last_y = all(level.stored.height - 2);
  const Vec2 across = triangle.across;
  for (int y = area.low.y; y < area.high.y; ++y) {
    const auto [from, to] = span_of(triangle, area, y);
    const Vec2 start = triangle.start + 1.f * (y - triangle.area.low.y) * triangle.down;
    Block* const row = &band.at(0, y);
    const std::uint32_t* const covered_by = band.covered_by + band.row(y);
    for (int x = from & ~7; x < to && from < to; x += 8) {
      if (covered_by[x / 8] > number) continue;
      const Vec2 first = start + 1.f * (x - triangle.area.low.x) * across;
      if (covered_by[x / 8] != number && ink_under(level, first, across) == Ink::clear) continue;
      Eight u = all(first.x) + lanes * all(across.x);
      Eight v = all(first.y) + lanes * all(across.y);
      if (step.clamped) {
        u = between(u, Eight{}, all(level.size.width - 1));
        v = between(v, Eight{}, all(level.size.height - 1));
      }
      if (x < from || x + 8 > to) u = lanes >= all(from - x) && lanes < all(to - x) ? u : all(-2);
      Block top =
          sample(level.pixels, level.stored.width, taps_at(u, last_x), taps_at(v, last_y)) * scale;
      if (screened)
        top = {top.r + (top.a - top.r) * style.screen.r, top.g + (top.a - top.g) * style.screen.g,
               top.b + (top.a - top.b) * style.screen.b, top.a};
      if (style.mode == Mode::formula)
        blend_by_formula(row[x / 8], auto(top), step.style);
      else
        blend_block(row[x / 8], top, style.mode, style.atop);
    }
  }
}

BAOLERO_WIDE void merge_group(const PaintStyle& style, const Area& area, Band group, Band band) {
  const Eight opacity = all(style.colour.a);
  for (int y = area.low.y; y < area.high.y; ++y)
    for (int x = area.low.x; x < area.high.x; x += 8) {
      const Block top = group.at(x, y) * opacity;
      Block& under = band.at(x, y);
      if (style.mode == Mode::through)
        under = top + under * (1 - opacity);
      else if (style.mode == Mode::inside)
        under = under * top.a;
      else if (style.mode == Mode::outside)
        under = under * (1 - top.a);
      else if (style.mode == Mode::formula)
        blend_by_formula(under, auto(top), style);
      else
        blend_block(under, top, style.mode, style.atop);
    }
}

/// The last block of a row may reach past the picture.
BAOLERO_INLINE void copy_block(void* to, const void* from, int pixels, int pixel_bytes) {
  if (pixels >= 8)
    std::memcpy(to, from, std::size_t{8} * pixel_bytes);
  else
    std::memcpy(to, from, static_cast<std::size_t>(pixels) * pixel_bytes);
}

BAOLERO_INLINE Block to_block(const EightInts& pixels) {
  return weigh(pixels, all(1)) * scale_for(Vec4(1));
}

BAOLERO_WIDE void read_band(const Image& picture, const Area& area, Band band) {
  for (int y = area.low.y; y < area.high.y; ++y)
    for (int x = area.low.x; x < area.high.x; x += 8) {
      EightInts pixels{};
      copy_block(&pixels, &picture.at(x, y), picture.size.width - x, sizeof(Pixel));
      band.at(x, y) = to_block(pixels);
    }
}

BAOLERO_WIDE void write_band(Image& picture, const Area& area, Band band, float opacity,
                             std::span<const std::uint8_t> hidden) {
  using EightBytes = std::uint8_t __attribute__((vector_size(8)));
  const int width = picture.size.width;
  for (int y = area.low.y; y < area.high.y; ++y)
    for (int x = area.low.x; x < area.high.x; x += 8) {
      EightInts pixels{};
      copy_block(&pixels, &picture.at(x, y), width - x, sizeof(Pixel));
      EightBytes in_front{};
      if (!hidden.empty()) copy_block(&in_front, &hidden[y * width + x], width - x, 1);
      Block block = band.at(x, y);
      if (opacity < 1 || __builtin_bit_cast(std::uint64_t, in_front) != 0) {
        const Eight shown =
            floats(255 - __builtin_convertvector(in_front, EightInts)) * (opacity / 255);
        block = block * shown + to_block(pixels) * (1 - shown);
      }
      pixels = to_pixels(block, pixels);
      copy_block(&picture.at(x, y), &pixels, width - x, sizeof(Pixel));
    }
}

struct BandPainter {
  const PaintList& list;
  BandScratch& bands;
  int blocks_across;

  Band band_at(std::size_t depth) const {
    if (depth == bands.at_depth.size()) bands.at_depth.emplace_back();
    bands.at_depth[depth].resize(bands.covered_by.size());
    return {bands.at_depth[depth].data(), bands.covered_by.data(), blocks_across};
  }

  /// Most of a figure lies under other layers, so this saves more than it costs.
  void find_covered(const Area& within) const {
    bands.covered_by.assign(static_cast<std::size_t>(blocks_across) * band_rows, 0);
    const auto steps = list.steps();
    for (std::size_t i = steps.size() - 1; i > 0; --i) {
      const Step& step = steps[i];
      if (step.depth != 1 || step.style.mode != Mode::over || step.style.colour.a < 1 ||
          step.area.within(within).empty())
        continue;
      for (const Triangle& triangle : list.triangles(step))
        if (const Area area = triangle.area.within(within); !area.empty())
          mark_covered(step, i, triangle, area, band_at(0));
    }
  }

  void start_group(const Step& step, const Area& area, std::size_t depth) const {
    const int count = (area.high.x - area.low.x) / 8;
    for (int y = area.low.y; y < area.high.y; ++y) {
      Block* const row = &band_at(depth + 1).at(area.low.x, y);
      if (step.style.mode == Mode::through)
        std::copy_n(&band_at(depth).at(area.low.x, y), count, row);
      else
        std::memset(row, 0, count * sizeof(Block));
    }
  }

  // NOLINTNEXTLINE(misc-no-recursion): as deep as a figure's groups, which have a limit.
  void paint_within(std::size_t group, const Area& within, std::size_t depth) const {
    const auto steps = list.steps();
    for (std::size_t i = group + 1; i < steps[group].end; i = steps[i].end) {
      const Step& step = steps[i];
      const Area reach = step.style.mode == Mode::inside ? within : step.area.within(within);
      if (reach.empty()) continue;
      for (const Triangle& triangle : list.triangles(step))
        if (const Area area = triangle.area.within(reach); !area.empty())
          fill_triangle(step, i, triangle, area, band_at(depth));
      if (step.level) continue;
      const Area area = whole_blocks(reach);
      start_group(step, area, depth);
      paint_within(i, area, depth + 1);
      merge_group(step.style, area, band_at(depth + 1), band_at(depth));
    }
  }
};

}  // namespace

void paint_bands(const PaintList& list, Image& picture, std::span<const std::uint8_t> hidden,
                 BandScratch& bands) {
  const auto steps = list.steps();
  const Area whole = steps[0].area;
  const float opacity = steps[0].style.colour.a;
  if (whole.empty() || opacity <= 0) return;
  const BandPainter painter{list, bands, (picture.size.width + 7) / 8};
  for (int y = whole.low.y / band_rows * band_rows; y < whole.high.y; y += band_rows) {
    const Area rows{{0, y}, {picture.size.width, y + band_rows}};
    Area area;
    for (std::size_t i = 1; i < steps.size(); i = steps[i].end)
      if (const Area part = steps[i].area.within(rows); !part.empty()) area = area.with(part);
    if (area.empty()) continue;
    area = whole_blocks(area);
    painter.find_covered(area);
    read_band(picture, area, painter.band_at(0));
    painter.paint_within(0, area, 0);
    write_band(picture, area, painter.band_at(0), opacity, hidden);
  }
}

}  // namespace baolero::painting
