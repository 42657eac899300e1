#include "path.hpp"

#include <algorithm>

namespace baolero::staging {
namespace {

/// A box seen from above.
struct GroundPatch {
  Vec2 centre, half;

  /// How far outside a point is, along the axis on which it is farthest.
  float outside_m(Vec2 point) const {
    const Vec2 beyond = glm::abs(point - centre) - half;
    return std::max(beyond.x, beyond.y);
  }
  bool crossed(Vec2 from, Vec2 to) const {
    const Vec2 way = (to - from) / 2.f;
    const Vec2 middle = from + way - centre;
    const Vec2 beyond = glm::abs(middle) - half - glm::abs(way);
    return std::max(beyond.x, beyond.y) < 0 &&
           std::abs(way.x * middle.y - way.y * middle.x) <
               half.x * std::abs(way.y) + half.y * std::abs(way.x);
  }
};

Vec2 from_above(Vec3 point) { return {point.x, point.z}; }

/// Dijkstra's search over corners that see each other, from the second point back to the first.
std::vector<Vec3> shortest_way(const std::vector<Vec2>& points,
                               const std::vector<GroundPatch>& patches) {
  constexpr float never = std::numeric_limits<float>::max();
  std::vector<float> lengths(points.size(), never);
  std::vector<std::size_t> nexts(points.size(), 1);
  std::vector<bool> done(points.size());
  lengths[1] = 0;
  for (std::size_t at = 1; at != 0;) {
    done[at] = true;
    std::size_t nearest = 0;
    for (std::size_t i = 0; i < points.size(); ++i) {
      if (done[i]) continue;
      if (const float length = lengths[at] + glm::distance(points[at], points[i]);
          length < lengths[i] &&
          std::ranges::none_of(
              patches,
              [&](const GroundPatch& patch) { return patch.crossed(points[at], points[i]); }))
        lengths[i] = length, nexts[i] = at;
      if (lengths[i] < lengths[nearest]) nearest = i;
    }
    at = nearest;
  }
  std::vector<Vec3> path;
  for (std::size_t at = 0;; at = nexts[at]) {
    path.emplace_back(points[at].x, 0, points[at].y);
    if (at == 1) return path;
  }
}

}  // namespace

std::vector<Vec3> find_path(Vec3 from, Vec3 to, std::span<const Bounds> boxes, float room_m) {
  constexpr float end_room_m = 0.01f;  // Keeps each end of the path outside every box.
  constexpr float tiny_m = 1e-3f;
  // Of a straight part, which a rounded corner may take.
  constexpr float max_corner_share = 0.4f;
  constexpr float corner_m = 0.12f;
  constexpr std::size_t most_boxes = 48;
  std::vector<Vec2> points{from_above(from), from_above(to)};
  std::vector<GroundPatch> patches;
  for (const Bounds& box : boxes) {
    GroundPatch patch{from_above(box.centre()), from_above(box.size()) / 2.f};
    patch.half += std::min(
        {room_m, patch.outside_m(points[0]) - end_room_m, patch.outside_m(points[1]) - end_room_m});
    if (std::min(patch.half.x, patch.half.y) > 0) patches.push_back(patch);
  }
  // A set from a file may have thousands of things, of which the nearest matter.
  std::ranges::stable_sort(patches, {}, [&](const GroundPatch& patch) {
    return patch.outside_m(points[0]) + patch.outside_m(points[1]);
  });
  patches.resize(std::min(patches.size(), most_boxes));
  for (const GroundPatch& patch : patches)
    for (const Vec2 corner : {Vec2(1, 1), Vec2(-1, 1), Vec2(1, -1), Vec2(-1, -1)})
      points.push_back(patch.centre + corner * (patch.half + corner_m / 2));

  const std::vector<Vec3> sharp = shortest_way(points, patches);
  std::vector<Vec3> path{from};
  for (std::size_t i = 1; i + 1 < sharp.size(); ++i)
    for (const Vec3 other : {sharp[i - 1], sharp[i + 1]})
      path.push_back(blend(
          sharp[i], other,
          std::min(corner_m / std::max(glm::distance(sharp[i], other), tiny_m), max_corner_share)));
  path.push_back(to);
  return path;
}

float length_m(std::span<const Vec3> path) {
  float sum_m = 0;
  for (std::size_t i = 1; i < path.size(); ++i) sum_m += glm::distance(path[i - 1], path[i]);
  return sum_m;
}

Vec3 point_along(std::span<const Vec3> path, float along_m) {
  constexpr float tiny_m = 1e-9f;
  for (std::size_t i = 1; i < path.size(); ++i) {
    const float part_m = glm::distance(path[i - 1], path[i]);
    if (along_m < part_m)
      return blend(path[i - 1], path[i], std::max(along_m, 0.f) / std::max(part_m, tiny_m));
    along_m -= part_m;
  }
  return path.back();
}

}  // namespace baolero::staging
