#include "grid.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>

namespace baolero::footage {
namespace {

/// Two ends of a line of cells that differ by this many levels are unlikely to be one thing.
constexpr float ends_differ_levels = 14;
/// The smooth fill counts as much as a line of this many cells whose ends agree.
constexpr float smooth_fill_cells = 150;
/// Passes of a small blur, which turn the streaks of single lines into soft bands.
constexpr int softening_passes = 3;

/// Bridges each gap in one row or column, and adds that to the guesses with a weight.
void bridge_gaps(const Colours& colours, const Mask& known, int first, int stride, int count,
                 Grid<Vec4>& guesses) {
  for (int i = 0, last = -1; i < count; ++i) {
    if (known.cells[first + i * stride] == 0) continue;
    if (const int gap = i - last; last >= 0 && gap > 1) {
      const Vec3 from = colours.cells[first + last * stride];
      const Vec3 to = colours.cells[first + i * stride];
      const float unlike = glm::distance(from, to) / ends_differ_levels;
      const float weight = std::pow(smooth_fill_cells / gap, 2.f) / (1 + std::pow(unlike, 3.f));
      for (int k = 1; k < gap; ++k)
        guesses.cells[first + (last + k) * stride] +=
            weight * Vec4(glm::mix(from, to, static_cast<float>(k) / gap), 1);
    }
    last = i;
  }
}

}  // namespace

Colours mean_colours(const Image& picture, Size grid) {
  const Vec2 to_pixels = sides_of(picture.size) / sides_of(grid);
  Colours colours(grid);
  for_each_cell(grid, [&](int x, int y) {
    const glm::ivec2 low = Vec2(x, y) * to_pixels + 0.5f;
    const glm::ivec2 sides = glm::ivec2(Vec2(x + 1, y + 1) * to_pixels + 0.5f) - low;
    glm::ivec3 sum(0);
    for_each_cell({sides.x, sides.y}, [&](int across, int down) {
      const Pixel pixel = picture.at(low.x + across, low.y + down);
      sum += glm::ivec3(pixel.r, pixel.g, pixel.b);
    });
    colours.at(x, y) = Vec3(sum) / static_cast<float>(sides.x * sides.y);
  });
  return colours;
}

Detail detail_of(const Image& picture, const Colours& colours) {
  Detail detail(picture.size);
  for_each_cell(picture.size, [&](int x, int y) {
    const Vec3 smooth = colours.sample(centre_of(x, y) / float{cell_px});
    detail.at(x, y) =
        glm::ivec3(glm::clamp(colour_of(picture.at(x, y)) - smooth, -127.f, 127.f) + 128.5f) - 128;
  });
  return detail;
}

Grid<float> distances_to(const Mask& mask) {
  const auto [width, height] = mask.size;
  Grid<float> distances(mask.size);
  std::ranges::transform(mask.cells, distances.cells.begin(),
                         [](std::uint8_t inside) { return inside != 0 ? 0 : 1e6f; });
  // A chamfer transform: one sweep down the grid and one back up.
  for (const int step : {1, -1})
    for_each_cell(mask.size, [&](int across, int down) {
      const int x = step > 0 ? across : width - 1 - across;
      const int y = step > 0 ? down : height - 1 - down;
      constexpr float diagonal = std::numbers::sqrt2_v<float>;
      float& own = distances.at(x, y);
      if (across > 0) own = std::min(own, distances.at(x - step, y) + 1);
      if (down == 0) return;
      own = std::min(own, distances.at(x, y - step) + 1);
      if (x > 0) own = std::min(own, distances.at(x - 1, y - step) + diagonal);
      if (x + 1 < width) own = std::min(own, distances.at(x + 1, y - step) + diagonal);
    });
  return distances;
}

Colours spread(const Grid<Vec4>& weighted) {
  std::vector<Grid<Vec4>> levels{weighted};
  while (levels.back().cells.size() > 1) {
    levels.push_back(halve(levels.back()));
    for (Vec4& cell : levels.back().cells) cell /= std::max(cell.w, 0.5f);
  }
  const Vec4 mean = levels.back().cells[0];
  Colours coarse({1, 1}, Vec3(mean) / std::max(mean.w, 1e-9f));
  for (levels.pop_back(); !levels.empty(); levels.pop_back()) {
    Colours fine(levels.back().size);
    for_each_cell(fine.size, [&](int x, int y) {
      const Vec4 own = levels.back().at(x, y);
      fine.at(x, y) = Vec3(own) + (1 - own.w) * coarse.sample(centre_of(x, y) / 2.f);
    });
    coarse = std::move(fine);
  }
  return coarse;
}

void fill_holes(Colours& colours, const Mask& known) {
  const auto [width, height] = colours.size;
  Grid<Vec4> guesses(colours.size);
  for (std::size_t i = 0; i < known.cells.size(); ++i)
    if (known.cells[i] != 0) guesses.cells[i] = Vec4(colours.cells[i], 1);
  std::ranges::transform(spread(guesses).cells, guesses.cells.begin(),
                         [](Vec3 smooth) { return Vec4(smooth, 1); });
  for (int y = 0; y < height; ++y) bridge_gaps(colours, known, y * width, 1, width, guesses);
  for (int x = 0; x < width; ++x) bridge_gaps(colours, known, x, width, height, guesses);
  for (std::size_t i = 0; i < known.cells.size(); ++i)
    if (known.cells[i] == 0) colours.cells[i] = Vec3(guesses.cells[i]) / guesses.cells[i].w;
  for (int pass = 0; pass < softening_passes; ++pass) {
    const Colours sharp = colours;
    for_each_cell(colours.size, [&](int x, int y) {
      if (known.at(x, y) == 0)
        colours.at(x, y) = (sharp.sample(Vec2(x, y)) + sharp.sample(Vec2(x + 1, y)) +
                            sharp.sample(Vec2(x, y + 1)) + sharp.sample(Vec2(x + 1, y + 1))) /
                           4.f;
    });
  }
}

}  // namespace baolero::footage
