#include "cuts.hpp"

#include <cmath>

namespace baolero {
namespace {

/// The least `unlikeness` across a cut, and its least ratio to that between nearby pictures.
constexpr float least_cut_unlikeness = 0.05f;
constexpr float least_cut_prominence = 2.5f;
/// The background is lost at a picture whose trust is this far below that before or after.
constexpr float least_trust_drop = 0.5f;
/// With no background and no people to go by, a cut must change this much.
constexpr float plain_cut_unlikeness = 0.25f;
/// Above this it is a cut even if the people keep their place.
constexpr float certain_cut_unlikeness = 0.6f;
/// A flash is over within this time, and the people have been found again after a cut.
constexpr double cut_window_s = 0.25;
/// Across a cut, the people's size changes by this factor, or their place by this share of it.
constexpr float least_size_jump = 1.25f;
constexpr float least_place_jump = 0.3f;

/// One less the correlation of the first cells, so that brightness and contrast count for nothing.
/// Black bars are left out.
float decorrelation(const Thumbnail& first, const Thumbnail& second, std::size_t cells) {
  constexpr double noise_variance = 4;
  double count = 0;
  double a = 0;
  double b = 0;
  double aa = 0;
  double ab = 0;
  double bb = 0;
  for (std::size_t i = 0; i < cells; ++i) {
    const double x = first.cells[i];
    const double y = second.cells[i];
    if (std::max(x, y) <= black_bar_level) continue;
    ++count;
    a += x;
    b += y;
    aa += x * x;
    ab += x * y;
    bb += y * y;
  }
  if (count == 0) return 0;
  const auto covariance = [&](double products, double sum, double other_sum) {
    return (products - sum * other_sum / count) / count + noise_variance;
  };
  return static_cast<float>(1 - covariance(ab, a, b) /
                                    std::sqrt(covariance(aa, a, a) * covariance(bb, b, b)));
}

/// A change must also show above the bottom quarter, where subtitles come and go.
float unlikeness(const Thumbnail& first, const Thumbnail& second) {
  const std::size_t all = first.cells.size();
  return std::min(decorrelation(first, second, all), decorrelation(first, second, 3 * all / 4));
}

bool people_jumped(const PixelBox& before, const PixelBox& after) {
  const float size_before = glm::distance(before.low, before.high);
  const float size_after = glm::distance(after.low, after.high);
  const auto [least, most] = std::minmax(size_before, size_after);
  const float moved = glm::distance(before.low + before.high, after.low + after.high) / 2;
  return most > least_size_jump * least || moved > least_place_jump * least;
}

}  // namespace

Thumbnail::Thumbnail(const GreyPicture& picture, double picture_time_s) : time_s(picture_time_s) {
  const GreyPlane& plane = picture.levels[std::min<std::size_t>(2, picture.levels.size() - 1)];
  std::array<Vec2, std::size_t{side} * side> sums{};
  for (int y = 0; y < plane.size.height; ++y) {
    const int first = y * side / plane.size.height * side;
    for (int x = 0; x < plane.size.width; ++x)
      sums[first + x * side / plane.size.width] += Vec2(plane.row(y)[x], 1);
  }
  std::ranges::transform(sums, cells.begin(), [](Vec2 sum) {
    return static_cast<std::uint8_t>(sum.x / std::max(sum.y, 1.f));
  });
  for (const PixelBox& box : picture.people)
    people =
        people ? PixelBox{glm::min(people->low, box.low), glm::max(people->high, box.high)} : box;
}

bool starts_shot(std::span<const Thumbnail> pictures, std::span<const BackgroundClues> clues,
                 std::size_t index) {
  if (index == 0) return false;
  const float change = unlikeness(pictures[index - 1], pictures[index]);
  if (change < least_cut_unlikeness) return false;

  std::size_t first = index - std::min<std::size_t>(index, 2);
  std::size_t last = std::min(index + 1, pictures.size() - 1);
  const auto is_near = [&](std::size_t other) {
    return std::abs(pictures[other].time_s - pictures[index].time_s) <= cut_window_s;
  };
  while (first > 0 && is_near(first - 1)) --first;
  while (last + 1 < pictures.size() && is_near(last + 1)) ++last;

  // A whip pan and fast dancing change many pictures in a row.
  for (std::size_t i = first + 1; i <= last; ++i)
    if (i != index && least_cut_prominence * unlikeness(pictures[i - 1], pictures[i]) > change)
      return false;
  // After a flash the old picture comes back.
  for (std::size_t before = first; before < index; ++before)
    for (std::size_t after = index; after <= last; ++after)
      if (unlikeness(pictures[before], pictures[after]) < change / least_cut_prominence)
        return false;

  const auto trust = [&](std::size_t i) { return clues[i].motion.trust; };
  const auto& before = pictures[index - 1].people;
  const auto& after = pictures[last].people;
  if (std::max(trust(index - 1), trust(last)) - trust(index) > least_trust_drop) return true;
  if (trust(index) == 0 && change > certain_cut_unlikeness) return true;
  if (before && after) return people_jumped(*before, *after);
  return trust(index) == 0 && change > plain_cut_unlikeness;
}

}  // namespace baolero
