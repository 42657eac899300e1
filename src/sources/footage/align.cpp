#include "align.hpp"

#include <algorithm>
#include <cmath>

#include "baolero/core/least_squares.hpp"

namespace baolero::footage {
namespace {

/// At each scale, a square of this many cells gives one feature.
constexpr std::array<int, 3> feature_spacing{6, 4, 2};
constexpr std::array<int, 3> steps_at_level{3, 4, 7};
/// In dancers' heights: the least clearance of a feature, and that at which its weight is halved.
constexpr float least_feature_clearance = 0.05f;
constexpr float feature_half_weight = 0.2f;
constexpr float noise_levels = 4;
/// A greater difference is something else in the picture, and counts no more than this.
constexpr float worst_misfit_levels = 40;
constexpr std::size_t least_features = 24;
/// A source that shows less than this share of the features, by weight, may fit them by chance.
constexpr float least_overlap = 0.25f;
/// No camera's move stretches a picture more in one direction than the other by this factor, or in
/// both by the second, and leaves it of use.
constexpr float most_squash = 1.35f;
constexpr float most_stretch = 2.2f;
/// Holds back each step where the picture has too little contrast to steer it, in grey levels for
/// each cell.
constexpr double least_slope = 0.5;

bool is_plausible(const Mat3& warp, Vec2 middle) {
  return std::ranges::all_of(std::array{0.5f, 1.f, 1.5f}, [&](float share) {
    const Vec2 at = share * middle;
    const Vec2 right = warp_place(warp, at + Vec2(1, 0)) - warp_place(warp, at);
    const Vec2 down = warp_place(warp, at + Vec2(0, 1)) - warp_place(warp, at);
    // The sum and the difference of these are the greatest and the least stretch.
    const float even = glm::length(right + Vec2(down.y, -down.x)) / 2;
    const float uneven = glm::length(right - Vec2(down.y, -down.x)) / 2;
    return even + uneven < most_squash * (even - uneven) && even < most_stretch &&
           even * most_stretch > 1;
  });
}

}  // namespace

GreyPyramid make_pyramid(const Colours& colours, const Grid<float>& clearance) {
  GreyPyramid pyramid{Grid<Vec2>(colours.size)};
  std::ranges::transform(colours.cells, clearance.cells, pyramid[0].cells.begin(),
                         [](Vec3 colour, float clear) { return Vec2(grey_of(colour), clear); });
  for (std::size_t level = 1; level < pyramid.size(); ++level)
    pyramid[level] = halve(pyramid[level - 1]);
  return pyramid;
}

Aligner::Aligner(const GreyPyramid& target) {
  const Vec2 middle = sides_of(target[0].size) / 2.f;
  const float unit = std::max(middle.x, middle.y);
  to_unit_ = Mat3(Vec3(1 / unit, 0, 0), Vec3(0, 1 / unit, 0), Vec3(-middle / unit, 1));
  for (std::size_t level = 0; level < target.size(); ++level) {
    const Grid<Vec2>& grid = target[level];
    const int spacing = feature_spacing[level];
    const Size squares{(grid.size.width - 2) / spacing, (grid.size.height - 2) / spacing};
    for_each_cell(squares, [&](int column, int row) {
      Feature best{};
      for_each_cell({spacing, spacing}, [&](int across, int down) {
        const int x = 1 + column * spacing + across;
        const int y = 1 + row * spacing + down;
        const Vec2 slope = Vec2(grid.at(x + 1, y).x - grid.at(x - 1, y).x,
                                grid.at(x, y + 1).x - grid.at(x, y - 1).x) /
                           2.f;
        const float clearance = grid.at(x, y).y;
        if (clearance < least_feature_clearance * (1 + level / 2.f) ||
            glm::dot(slope, slope) < glm::dot(best.slope, best.slope))
          return;
        const float far = std::min(clearance, 1.f) / feature_half_weight;
        best = {centre_of(x, y) * static_cast<float>(1 << level), grid.at(x, y).x, slope,
                1 / (1 + far * far)};
      });
      if (best.weight > 0) features_[level].push_back(best);
    });
  }
  for (const Feature& feature : features_[0]) total_weight_ += feature.weight;
}

std::vector<std::pair<const Aligner::Feature*, float>> Aligner::compare(const GreyPyramid& source,
                                                                        int level,
                                                                        const Mat3& warp) const {
  std::vector<std::pair<const Feature*, float>> errors;
  Vec2 sums(1);
  for (const Feature& feature : features_[level]) {
    const Vec2 place = warp_place(warp, feature.place) / static_cast<float>(1 << level);
    if (!source[level].holds(place)) continue;
    const Vec2 found = source[level].sample(place);
    if (found.y < least_feature_clearance) continue;
    errors.emplace_back(&feature, found.x);
    sums += Vec2(feature.grey, found.x);
  }
  // The exposure may have changed.
  for (auto& [feature, error] : errors) error = error * sums.x / sums.y - feature->grey;
  return errors;
}

Mat3 Aligner::step(const GreyPyramid& source, int level, const Mat3& warp) const {
  const auto errors = compare(source, level, warp);
  if (errors.size() < least_features) return warp;
  constexpr std::size_t unknowns = 8;
  std::array<std::array<double, unknowns>, unknowns> normal{};
  std::array<double, unknowns> pull{};
  double total = 0;
  for (const auto& [feature, error] : errors) {
    const Vec2 at(to_unit_ * Vec3(feature->place, 1));
    const Vec2 slope = feature->slope;
    const float outward = -glm::dot(slope, at);
    const std::array<double, unknowns> row{slope.x * at.x, slope.y * at.x, outward * at.x,
                                           slope.x * at.y, slope.y * at.y, outward * at.y,
                                           slope.x,        slope.y};
    // An error that a shift of a cell or so cannot explain counts for little.
    const double weight =
        feature->weight /
        (1 + error * error / (noise_levels * noise_levels + glm::dot(slope, slope) / 4));
    for (std::size_t i = 0; i < unknowns; ++i) {
      for (std::size_t j = 0; j < unknowns; ++j) normal[i][j] += weight * row[i] * row[j];
      pull[i] += weight * row[i] * error;
    }
    total += weight;
  }
  for (std::size_t i = 0; i < unknowns; ++i) normal[i][i] += least_slope * least_slope * total;
  const auto solved = solve_linear(normal, pull);
  Mat3 change(1);
  for (int i = 0; i < int{unknowns}; ++i)
    change[i / 3][i % 3] += static_cast<float>(solved[i]) * to_unit_[0].x * (1 << level);
  return warp * glm::inverse(change * to_unit_) * to_unit_;
}

Alignment Aligner::judge(const GreyPyramid& source, const Mat3& warp) const {
  const auto errors = compare(source, 0, warp);
  Vec2 sum(0);
  for (const auto& [feature, error] : errors)
    sum += feature->weight * Vec2(std::min(std::abs(error), worst_misfit_levels), 1);
  if (errors.size() < least_features || sum.y < least_overlap * total_weight_ ||
      !is_plausible(warp, sides_of(source[0].size) / 2.f))
    return {warp, worst_misfit_levels};
  return {warp, sum.x / sum.y};
}

Alignment Aligner::align(const GreyPyramid& source, const Mat3& guess) const {
  Mat3 warp = guess;
  for (int level = std::ssize(source) - 1; level >= 0; --level)
    for (int i = 0; i < steps_at_level[level]; ++i) warp = step(source, level, warp);
  return std::ranges::min(judge(source, guess), judge(source, warp), {}, &Alignment::misfit);
}

}  // namespace baolero::footage
