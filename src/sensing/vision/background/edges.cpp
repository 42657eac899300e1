#include "edges.hpp"

#include <cmath>

namespace baolero {
namespace {

constexpr float least_edge_slope = 3;  ///< In grey levels per pixel.
/// The most that an edge moves sideways from one row to the next.
constexpr float most_edge_lean = 1.45f;
constexpr float most_edge_bend_px = 0.7f;
/// The shortest edge, as a share of the picture's long side.
constexpr float least_edge_share = 0.04f;
constexpr std::size_t least_edge_rows = 12;

/// Where an edge crosses a row.
struct EdgeCrossing {
  float x = 0;
  float lean = 0;  ///< How far right it is expected to be in the next row.
  bool rising = false;
  int chain = -1;
};

/// The peaks of Sobel's horizontal slope along a row, each placed by a parabola.
std::vector<EdgeCrossing> cross_row(const GreyPicture& picture, const PixelBox& room, int y,
                                    std::vector<float>& slopes) {
  const GreyPlane& plane = picture.plane();
  const float* above = plane.row(y - 1);
  const float* line = plane.row(y);
  const float* below = plane.row(y + 1);
  for (int x = 1; x < plane.size.width - 1; ++x)
    slopes[x] = (above[x + 1] - above[x - 1] + 2 * (line[x + 1] - line[x - 1]) + below[x + 1] -
                 below[x - 1]) /
                8;
  std::vector<EdgeCrossing> crossings;
  for (int x = 2; x < plane.size.width - 2; ++x) {
    const float peak = std::abs(slopes[x]);
    if (peak < least_edge_slope) continue;
    const float sign = std::copysign(1.f, slopes[x]);
    const float left = sign * slopes[x - 1];
    const float right = sign * slopes[x + 1];
    if (peak <= left || peak < right) continue;
    const float down =
        (below[x - 1] - above[x - 1] + 2 * (below[x] - above[x]) + below[x + 1] - above[x + 1]) / 8;
    const float lean = -down / slopes[x];
    const Vec2 pixel =
        Vec2(x, y) + Vec2(0.5f + (right - left) / (2 * (2 * peak - left - right)), 0.5f);
    if (std::abs(lean) < most_edge_lean && room.contains(pixel) && !picture.shows_person(pixel))
      crossings.push_back({pixel.x, lean, sign > 0});
  }
  return crossings;
}

/// The least-squares line through points on successive rows.
LineSegment fit_edge(std::span<const Vec2> points) {
  const Vec2 mean =
      std::ranges::fold_left(points, Vec2(0), std::plus()) / static_cast<float>(points.size());
  Vec2 moments(0);
  for (const Vec2 point : points) moments += (point - mean) * (point.y - mean.y);
  const Vec2 way = moments / moments.y;
  return {mean + way * (points.front().y - mean.y), mean + way * (points.back().y - mean.y)};
}

/// Splits a chain where it is furthest from its chord (Douglas and Peucker, 1973), and adds the
/// pieces that are straight and long.
void add_straight_pieces(std::span<const Vec2> chain, float least_length_px,
                         std::vector<LineSegment>& edges) {
  for (std::vector pieces{chain}; !pieces.empty();) {
    const std::span<const Vec2> points = pieces.back();
    pieces.pop_back();
    if (points.size() < least_edge_rows ||
        glm::distance(points.front(), points.back()) < least_length_px)
      continue;
    const auto distance_to = [](LineSegment line) {
      const Vec2 way = glm::normalize(line.to - line.from);
      return [=](Vec2 point) { return std::abs(glm::dot(point - line.from, Vec2(way.y, -way.x))); };
    };
    const LineSegment edge = fit_edge(points);
    const auto off = distance_to(edge);
    if (off(std::ranges::max(points, {}, off)) < most_edge_bend_px) {
      edges.push_back(edge);
      continue;
    }
    const auto bend =
        std::ranges::max_element(points, {}, distance_to({points.front(), points.back()}));
    pieces.emplace_back(points.begin(), bend);
    pieces.emplace_back(bend + 1, points.end());
  }
}

}  // namespace

std::vector<LineSegment> find_steep_edges(const GreyPicture& picture) {
  constexpr float border_px = 4;
  constexpr float most_gap_px = 1;
  const GreyPlane& plane = picture.plane();
  const PixelBox room = picture.inside_bars().grown(-border_px);
  std::vector<std::vector<Vec2>> chains;
  std::vector<EdgeCrossing> above;
  std::vector<float> slopes(plane.size.width);
  for (int y = 1; y < plane.size.height - 1; ++y) {
    std::vector<EdgeCrossing> row = cross_row(picture, room, y, slopes);
    const auto middle_y = static_cast<float>(y) + 0.5f;
    auto next = row.begin();
    for (const EdgeCrossing& upper : above) {
      const float expected = upper.x + upper.lean;
      while (next != row.end() && next->x < expected - most_gap_px) ++next;
      if (next == row.end()) break;
      if (next->x > expected + most_gap_px || next->rising != upper.rising) continue;
      next->chain = upper.chain < 0 ? static_cast<int>(chains.size()) : upper.chain;
      if (upper.chain < 0) chains.emplace_back();
      chains[next->chain].emplace_back(next->x, middle_y);
      ++next;
    }
    above = std::move(row);
  }
  std::vector<LineSegment> edges;
  for (const std::vector<Vec2>& chain : chains)
    add_straight_pieces(chain, least_edge_share * plane.long_side(), edges);
  return edges;
}

}  // namespace baolero
