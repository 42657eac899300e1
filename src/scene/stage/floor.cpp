#include "baolero/stage/floor.hpp"

#include <algorithm>
#include <random>

namespace baolero {
namespace {

/// Between rooms, for hair that stands stiff in the distance.
constexpr float floor_gap_m = 0.06f;
/// How far a dancer may be off its mark, as a share of its room.
constexpr float off_mark = 0.08f;
constexpr float floor_fov = 36 * degree;
/// More than these would be specks, so the rest run out of the picture.
constexpr std::size_t most_in_shot = 1000;

/// For each joint, the box at rest of all that it helps to move. A skinned vertex is a weighted
/// mean of points in these.
std::vector<Bounds> boxes_by_joint(const Avatar& avatar) {
  std::vector<Bounds> boxes(avatar.skeleton.joints.size());
  for (const Vertex& vertex : avatar.mesh.vertices)
    for (int k = 0; k < 4; ++k)
      if (vertex.skin.weights[k] > 0.02f) boxes[vertex.skin.joints[k]].add(vertex.position);
  return boxes;
}

/// The end of each row among the dancers. The last row is twice as long as the first.
std::vector<std::size_t> plan_rows(std::size_t count) {
  const long rows = std::max(std::lround(std::sqrt(count * 0.8) - 0.4), 1L);
  return tabulate(rows, [&](std::size_t row) {
    const double back = (row + 1.) / rows;
    return static_cast<std::size_t>(std::lround(count * back * (2 + back) / 3));
  });
}

/// The rooms of the dancers who are nearest to a point.
std::vector<Bounds> nearest_rooms(std::span<const Bounds> rooms, Vec3 point, std::size_t count) {
  std::vector<Bounds> nearest(std::min(count, rooms.size()));
  std::ranges::partial_sort_copy(rooms, nearest, [&](const Bounds& a, const Bounds& b) {
    return glm::distance(flatten(a.centre()), point) < glm::distance(flatten(b.centre()), point);
  });
  return nearest;
}

/// The nearest camera that holds the rooms, with their front at the foot of the picture.
Camera frame_rooms(std::span<const Bounds> rooms, float yaw, float look_down, float aspect) {
  const Vec2 half_view = Vec2(aspect, 1) * std::tan(floor_fov / 2) / std::min(aspect, 1.f);
  const Quat tilt = glm::angleAxis(yaw, y_axis) * glm::angleAxis(-look_down, x_axis);
  // In the camera's axes, the eye is behind each of the four planes that touch the subject.
  const Vec2 slope = 0.94f * half_view;
  Bounds planes;
  Bounds seen;
  for (const Bounds& room : rooms)
    for (int i = 0; i < 8; ++i) {
      // A dancer seldom reaches its room's corners.
      const Vec3 corner = glm::mix(room.centre(), room.corner(i), Vec3(0.7f, 1, 0.5f));
      const Vec3 point = glm::inverse(tilt) * corner;
      seen.add(point);
      planes.low = glm::min(planes.low, Vec3(Vec2(point) - slope * point.z, 0));
      planes.high = glm::max(planes.high, Vec3(Vec2(point) + slope * point.z, 0));
    }
  const Vec2 backs = Vec2(planes.size()) / (2.f * slope);
  const float back = std::max(backs.x, backs.y);
  const float foot = aspect < 1 ? 0.3f : 0.7f;
  const Vec3 eye(planes.centre().x, planes.centre().y + foot * (back - backs.y) * slope.y, back);
  return {tilt * eye, tilt * Vec3(eye.x, eye.y, seen.high.z), 2 * std::atan(half_view.y)};
}

/// Where a shot starts and ends.
std::array<Camera, 2> plan_floor_shot(std::span<const Bounds> rooms, const Shot& shot,
                                      std::size_t number, float aspect) {
  const float many = ramp(0, 3, std::log10(static_cast<float>(rooms.size())));
  const bool close = shot.framing == Framing::upper;
  const bool wide = shot.yaw == 0 && !close;
  const auto front = std::ranges::count(
      rooms, true, [&](const Bounds& room) { return room.high.z > rooms[0].low.z; });
  // Each shot looks at another part of the front row.
  const float along = 0.5f + (wide || number == 0 ? 0 : 0.35f * std::sin(2.4f * number));
  const Vec3 focus = flatten(rooms[static_cast<std::size_t>(along * front)].centre());
  const std::size_t few = close ? 2 : std::clamp<std::size_t>(rooms.size() / 3, 4, 14);
  const std::vector<Bounds> subject = nearest_rooms(rooms, focus, wide ? most_in_shot : few);
  float look_down = std::lerp(10 * degree, 30 * degree, many);
  if (!wide) look_down = (close ? 7 : 13) * degree + shot.look_down / 2;
  if (aspect < 1) look_down = std::min(2 * look_down, 50 * degree);

  const float swing = shot.drifts ? (number % 2 == 0 ? 3.f : -3.f) * degree : 0;
  std::array ends{frame_rooms(subject, shot.yaw - swing, look_down, aspect),
                  frame_rooms(subject, shot.yaw + swing, look_down, aspect)};
  if (shot.drifts) ends[1].eye = blend(ends[1].eye, ends[1].target, 0.02f + 0.25f * many * many);
  return ends;
}

}  // namespace

Bounds room_needed(Actor actor, const Performance& part, const Monitor& monitor) {
  const std::vector<Bounds> boxes = boxes_by_joint(actor.avatar());
  Skinner skinner(actor.avatar().skeleton);
  Bounds room;
  room.add(Vec3(0));
  for (const PerformanceFrame& frame : part.frames) {
    monitor.throw_if_cancelled();
    const auto matrices = skinner.matrices(actor.update(frame, 1 / part.fps).pose);
    for (std::size_t joint = 0; joint < boxes.size(); ++joint) {
      if (boxes[joint].empty()) continue;
      const Mat3 axes(matrices[joint]);
      const Vec3 centre = transform_point(matrices[joint], boxes[joint].centre());
      const Vec3 half = Mat3(glm::abs(axes[0]), glm::abs(axes[1]), glm::abs(axes[2])) *
                        (boxes[joint].size() / 2.f);
      room.add(centre - half);
      room.add(centre + half);
    }
  }
  return room;
}

std::vector<Vec3> fill_floor(std::span<const Bounds> rooms, std::uint32_t seed) {
  std::mt19937 random(seed);
  const auto chance = [&] { return static_cast<float>(random() % 1024) / 1024; };
  std::vector<Vec3> places(rooms.size());
  std::size_t first = 0;
  float front_m = 0;
  for (const std::size_t end : plan_rows(rooms.size())) {
    float width_m = 0;
    float depth_m = 0;
    for (std::size_t i = first; i < end; ++i)
      depth_m = std::max(depth_m, (1 + off_mark) * rooms[i].size().z);
    for (std::size_t i = first; i < end; ++i) {
      const Vec3 size = rooms[i].size();
      places[i].x = width_m - rooms[i].low.x + chance() * off_mark * size.x;
      places[i].z = front_m - rooms[i].high.z - chance() * (depth_m - size.z);
      width_m += (1 + off_mark) * size.x + floor_gap_m;
    }
    for (; first < end; ++first) places[first].x -= width_m / 2;
    front_m -= depth_m + floor_gap_m;
  }
  return places;
}

std::vector<Camera> plan_floor_camera(std::span<const Bounds> rooms, std::span<const Shot> shots,
                                      std::size_t frames, double fps, float aspect) {
  constexpr double drift_s = 4;
  std::vector<Camera> cameras;
  for (std::size_t i = 0; i < shots.size(); ++i) {
    const double end = i + 1 < shots.size()
                           ? std::min<double>(std::round(shots[i + 1].start_s * fps), frames)
                           : frames;
    if (cameras.size() >= end) continue;
    const auto [from, to] = plan_floor_shot(rooms, shots[i], i, aspect);
    while (cameras.size() < end) {
      const double time_s = std::max(cameras.size() / fps - shots[i].start_s, 0.);
      const auto share = static_cast<float>(std::tanh(time_s / drift_s));
      cameras.push_back(
          {blend(from.eye, to.eye, share), blend(from.target, to.target, share), from.fov_y});
    }
  }
  return cameras;
}

}  // namespace baolero
