#include "feature_grid.hpp"

#include "patch.hpp"

namespace baolero {
namespace {

constexpr int tensor_block_px = 4;
/// The least mean square of the slope in a corner at each level, in grey levels per pixel. Noise
/// and banding lie below.
constexpr std::array least_corner_energy{1.f, 0.12f};
constexpr std::array least_edge_energy{6.f, 2.f};
constexpr float least_feature_energy = 0.8f;  ///< Of both directions together.

/// The sums of xx, xy and yy of the slopes in each block, row by row.
std::vector<Vec3> block_tensors(const GreyPlane& plane, Size blocks) {
  std::vector<Vec3> tensors(static_cast<std::size_t>(blocks.width) * blocks.height, Vec3(0));
  const int width = plane.size.width;
  std::vector<float> xx(width);
  std::vector<float> xy(width);
  std::vector<float> yy(width);
  for (int block_y = 0; block_y < blocks.height; ++block_y) {
    for (auto* sums : {&xx, &xy, &yy}) std::ranges::fill(*sums, 0.f);
    const int end = std::min((block_y + 1) * tensor_block_px, plane.size.height - 1);
    for (int y = std::max(block_y * tensor_block_px, 1); y < end; ++y) {
      const float* line = plane.row(y);
      for (int x = 1; x < width - 1; ++x) {
        const float across = (line[x + 1] - line[x - 1]) / 2;
        const float down = (line[x + width] - line[x - width]) / 2;
        xx[x] += across * across;
        xy[x] += across * down;
        yy[x] += down * down;
      }
    }
    for (int x = 0; x < blocks.width * tensor_block_px; ++x)
      tensors[block_y * blocks.width + x / tensor_block_px] += Vec3(xx[x], xy[x], yy[x]);
  }
  return tensors;
}

/// The first level comes before the second, then corners before edges, then the stronger first.
struct FeatureMerit {
  bool first_level;
  bool corner;
  float energy;

  auto operator<=>(const FeatureMerit&) const = default;
};

std::optional<FeatureMerit> feature_merit(Vec3 tensor, int level) {
  const float least = least_corner_energy[level];
  if (tensor.x + tensor.z < least_feature_energy) return std::nullopt;
  const Vec2 energy = eigenvalues({tensor.x, tensor.y, tensor.y, tensor.z});
  if (energy.x > std::max(least, Patch::edge_eigenvalue_ratio * energy.y))
    return FeatureMerit{level == 0, true, energy.x};
  if (energy.y > least_edge_energy[level]) return FeatureMerit{level == 0, false, energy.y};
  return std::nullopt;
}

/// Whether a patch's detail is in its middle four blocks, and is not the fringe of a stronger edge.
bool is_centred(std::span<const Vec3> tensors, Size blocks, int x, int y) {
  float middle = 0;
  float all = 0;
  for (int row = std::max(y - 2, 0); row < std::min(y + 2, blocks.height); ++row)
    for (int column = std::max(x - 2, 0); column < std::min(x + 2, blocks.width); ++column) {
      const Vec3 tensor = tensors[row * blocks.width + column];
      all += tensor.x + tensor.z;
      if ((row == y || row == y - 1) && (column == x || column == x - 1))
        middle += tensor.x + tensor.z;
    }
  return 5 * middle > all;
}

}  // namespace

std::vector<FeaturePlace> find_features(const GreyPicture& picture) {
  struct Cell {
    std::optional<FeatureMerit> merit;
    FeaturePlace place;
  };
  const Vec2 size = 2.f * picture.plane().middle();
  const float cell_px = std::max<float>(std::sqrt(size.x * size.y / feature_cells), Patch::side);
  const glm::ivec2 grid = glm::ivec2(size / cell_px) + 1;
  std::vector<Cell> cells(static_cast<std::size_t>(grid.x) * grid.y);
  const PixelBox inside = picture.inside_bars();
  for (int level = 0; level < std::min(std::ssize(picture.levels), std::ssize(least_corner_energy));
       ++level) {
    const GreyPlane& plane = picture.levels[level];
    const Size blocks{plane.size.width / tensor_block_px, plane.size.height / tensor_block_px};
    const std::vector<Vec3> tensors = block_tensors(plane, blocks);
    const auto scale = static_cast<float>(1 << level);
    const float reach_px = scale * Patch::side / 2;
    const PixelBox room = inside.grown(-reach_px - 2 * scale);
    for (int y = 1; y < blocks.height; ++y)
      for (int x = 1; x < blocks.width; ++x) {
        const Vec2 pixel = Vec2(x, y) * (scale * tensor_block_px);
        const glm::ivec2 in_grid(pixel / cell_px);
        Cell& cell = cells[in_grid.y * grid.x + in_grid.x];
        const Vec3* below = &tensors[y * blocks.width + x];
        const Vec3* above = below - blocks.width;
        const auto merit = feature_merit((above[-1] + above[0] + below[-1] + below[0]) /
                                             (4.f * tensor_block_px * tensor_block_px),
                                         level);
        if (merit > cell.merit && room.contains(pixel) && !picture.shows_person(pixel, reach_px) &&
            is_centred(tensors, blocks, x, y))
          cell = {merit, {pixel, level}};
      }
  }
  std::vector<FeaturePlace> features;
  for (const Cell& cell : cells)
    if (cell.merit) features.push_back(cell.place);
  return features;
}

}  // namespace baolero
