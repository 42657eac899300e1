#pragma once

#include <cstdint>

#include "baolero/core/image.hpp"

/// Most work on footage is done on a grid of cells, each of a few pixels. Places are counted in
/// cells from the top left, and colours are sRGB levels from 0 to 255.
namespace baolero::footage {

inline constexpr int cell_px = 4;

inline Vec2 sides_of(Size size) { return {size.width, size.height}; }

template <class T>
struct Grid {
  Size size;
  std::vector<T> cells;

  Grid() = default;
  explicit Grid(Size its_size, T fill = static_cast<T>(0))
      : size(its_size), cells(static_cast<std::size_t>(size.width) * size.height, fill) {}

  T& at(int x, int y) { return cells[y * size.width + x]; }
  const T& at(int x, int y) const { return cells[y * size.width + x]; }

  bool holds(Vec2 place) const {
    return place.x >= 0 && place.y >= 0 && place.x < size.width && place.y < size.height;
  }
  /// The cell that a place lies in. The grid must hold it.
  const T& under(Vec2 place) const {
    return at(static_cast<int>(place.x), static_cast<int>(place.y));
  }

  /// Interpolates between the centres of the cells, and repeats the edges.
  template <class Value = T>
  Value sample(Vec2 place) const {
    const float x = std::min(std::max(0.f, place.x - 0.5f), size.width - 1.f);
    const float y = std::min(std::max(0.f, place.y - 0.5f), size.height - 1.f);
    const int left = static_cast<int>(x);
    const int top = static_cast<int>(y);
    const int right = left + 1 < size.width ? 1 : 0;
    const T* upper = &at(left, top);
    const T* lower = top + 1 < size.height ? upper + size.width : upper;
    const auto along = [&](const T* row) {
      return Value(row[0]) + (Value(row[right]) - Value(row[0])) * (x - left);
    };
    const Value above = along(upper);
    return above + (along(lower) - above) * (y - top);
  }
};

using Colours = Grid<Vec3>;
using Mask = Grid<std::uint8_t>;
/// For each pixel, what it has over the smooth colours of the cells.
using Detail = Grid<glm::i8vec3>;

inline Vec2 centre_of(int x, int y) { return {x + 0.5f, y + 0.5f}; }
inline Vec3 colour_of(Pixel pixel) { return {pixel.r, pixel.g, pixel.b}; }
inline float grey_of(Vec3 colour) { return glm::dot(colour, Vec3(0.3f, 0.55f, 0.15f)); }

/// Where a homography takes a place.
inline Vec2 warp_place(const Mat3& warp, Vec2 place) {
  const Vec3 moved = warp * Vec3(place, 1);
  return Vec2(moved) * (1 / std::max(moved.z, 1e-3f));
}

/// Calls `use(x, y)` for each cell of a grid of this size.
template <class Use>
void for_each_cell(Size size, const Use& use) {
  for (int y = 0; y < size.height; ++y)
    for (int x = 0; x < size.width; ++x) use(x, y);
}

/// The mean colour of each cell. The picture is no smaller than the grid.
Colours mean_colours(const Image& picture, Size grid);
/// The picture has `cell_px` pixels for each cell.
Detail detail_of(const Image& picture, const Colours& colours);

/// The mean of each two by two cells.
template <class T>
Grid<T> halve(const Grid<T>& fine) {
  Grid<T> coarse({(fine.size.width + 1) / 2, (fine.size.height + 1) / 2});
  for_each_cell(coarse.size,
                [&](int x, int y) { coarse.at(x, y) = fine.sample(2.f * centre_of(x, y)); });
  return coarse;
}

/// Each cell's distance to the nearest in the mask, in cells. It is huge if the mask is empty.
Grid<float> distances_to(const Mask& mask);

/// Spreads values smoothly into the cells that have little or no weight, by Gortler's pull and push
/// ("The Lumigraph", 1996). Each cell holds its value times a weight from 0 to 1, and that weight.
Colours spread(const Grid<Vec4>& weighted);

/// Invents the colours of the cells that are not known, from those around them. Lines that enter a
/// hole on one side and leave it on the other are carried through.
void fill_holes(Colours& colours, const Mask& known);

}  // namespace baolero::footage
