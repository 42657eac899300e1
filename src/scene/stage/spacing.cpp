#include "baolero/stage/spacing.hpp"

#include "baolero/stage/playback.hpp"
#include "skin_points.hpp"

namespace baolero {
namespace {

/// Between members. It also covers the skin between the points that are looked at.
constexpr float elbow_gap_m = 0.1f;

/// For each performer, the box round its skin in each frame.
std::vector<std::vector<Bounds>> follow_skins(std::span<const Performer> performers,
                                              const Monitor& monitor) {
  std::vector<std::vector<Bounds>> paths;
  for (const AnimatedModel& body : watch_models(bodies_of(performers), "Making room", monitor)) {
    SkinPoints skin(body, 1500);
    std::vector<Bounds>& path = paths.emplace_back(body.take.frames);
    for (std::size_t t = 0; t < path.size(); ++t)
      skin.visit(t, [&](Vec3 point, const Vertex&) { path[t].add(point); });
  }
  return paths;
}

/// How far apart along an axis two paths of boxes must be for the second never to meet the first.
float gap_between_m(const std::vector<Bounds>& first, const std::vector<Bounds>& second, int axis) {
  float gap_m = 0;
  for (std::size_t t = 0; t < first.size(); ++t)
    gap_m = std::max(gap_m, first[t].high[axis] - second[t].low[axis]);
  return gap_m + elbow_gap_m;
}

}  // namespace

void space_out(std::span<Performer> group, const Monitor& monitor) {
  const std::size_t count = group.size();
  if (count < 2) return;
  const auto boxes = follow_skins(group, monitor);
  const auto place = [&](std::size_t i) -> Vec3& { return group[i].body.place.translation; };
  const std::size_t rows = count > 5 ? 2 : 1;
  for (std::size_t row = 0; row < rows; ++row) {
    std::size_t last = row;
    for (std::size_t i = row + rows; i < count; last = std::exchange(i, i + rows))
      place(i).x = place(last).x + gap_between_m(boxes[last], boxes[i], 0);
    // The back row looks between the heads of the front one.
    const float shift_m =
        place(last).x / 2 - (row == 1 && count % 2 == 0 ? place(2 + row).x / 2 : 0);
    for (std::size_t i = row; i < count; i += rows) place(i).x -= shift_m;
  }
  float depth_m = 0;
  for (std::size_t back = 1; rows == 2 && back < count; back += 2)
    for (std::size_t front = 0; front < count; front += 2)
      depth_m = std::max(depth_m, gap_between_m(boxes[back], boxes[front], 2));
  for (std::size_t back = 1; back < count; back += 2) place(back).z = -depth_m;
}

std::vector<Bounds> find_rooms(const Film& film, const Monitor& monitor) {
  if (film.crowd) return film.crowd->rooms;
  std::vector<Bounds> rooms;
  for (const std::vector<Bounds>& path : follow_skins(film.performers, monitor)) {
    Bounds& room = rooms.emplace_back();
    for (const Bounds& box : path)
      room = {glm::min(room.low, box.low), glm::max(room.high, box.high)};
  }
  return rooms;
}

}  // namespace baolero
