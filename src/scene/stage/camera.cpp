#include "baolero/stage/camera.hpp"

#include <algorithm>
#include <cmath>
#include <glm/gtc/matrix_transform.hpp>

#include "skin_points.hpp"

namespace baolero {
namespace {

/// The angle of view across the picture's shorter side.
constexpr float short_side_fov = 26 * degree;
/// How far towards the picture's edge the avatar may come.
constexpr float safe_area = 0.9f;
/// How much of the picture's height it fills when it stands still.
constexpr float calm_height = 0.66f;

/// What one shot must keep in the picture: a spread of points on the skin above `cut_m`.
struct ShotSubject {
  const Avatar* avatar;
  const Take* take;
  Run frames;
  std::vector<Vertex> points;
  float cut_m;

  template <class Visit>
  void visit(Visit visit) const {
    visit_skin(*avatar, *take, frames, points,
               [&](std::size_t t, Vec3 point, const Vertex& vertex) {
                 if (point.y >= cut_m ||
                     (vertex.position.y >= cut_m && std::abs(vertex.position.x) < cut_m / 4))
                   visit(t, point);
               });
  }
};

std::vector<Vec3> plan_targets(const ShotSubject& subject, float height_m) {
  const auto fps = static_cast<float>(subject.take->fps);
  const float cut_m = subject.cut_m;
  std::vector<Bounds> boxes(subject.frames.size());
  subject.visit([&](std::size_t t, Vec3 point) { boxes[t].add(point); });
  const auto tops = smooth_envelope(
      tabulate(boxes.size(), [&](std::size_t t) { return std::max(boxes[t].high.y, height_m); }),
      fps, 3);
  auto targets =
      blur(tabulate(boxes.size(), [&](std::size_t t) { return boxes[t].centre(); }), fps, 0.7f);
  for (std::size_t t = 0; t < targets.size(); ++t)
    targets[t].y = std::lerp(std::max(cut_m, 0.f), tops[t], cut_m > 0 ? 0.52f : 0.48f);
  return targets;
}

std::vector<Camera> plan_shot(const Avatar& avatar, const Take& take, float aspect,
                              const Shot& shot, Run frames) {
  std::span<const Vertex> vertices = avatar.mesh.vertices;
  if (shot.vertices.size() > 0)
    vertices = vertices.subspan(shot.vertices.begin, shot.vertices.size());
  const float height_m = std::ranges::max(vertices, {}, [](const Vertex& vertex) {
                           return vertex.position.y;
                         }).position.y;
  const bool upper = shot.framing == Framing::upper && !avatar.soft_body && !avatar.four_legged;
  const float cut_m = upper ? std::min(avatar.proportions.rest[Bone::spine].y, 0.7f * height_m)
                            : std::numeric_limits<float>::lowest();
  const Vec2 half_view = Vec2(aspect, 1) * std::tan(short_side_fov / 2) / std::min(aspect, 1.f);
  const Quat tilt = glm::angleAxis(shot.yaw, y_axis) * glm::angleAxis(-shot.look_down, x_axis);
  const ShotSubject subject{
      &avatar, &take, frames,
      spread_points(vertices, std::max<std::size_t>(400, vertices.size() / 60)), cut_m};
  const std::vector<Vec3> targets = plan_targets(subject, height_m);

  std::vector<float> needed(
      targets.size(), (upper ? height_m - cut_m : height_m / calm_height) / (2 * half_view.y));
  subject.visit([&](std::size_t t, Vec3 point) {
    const Vec3 seen = glm::inverse(tilt) * (point - targets[t]);
    const Vec2 back = glm::abs(Vec2(seen)) / (safe_area * half_view) + seen.z;
    needed[t] = std::max({needed[t], back.x, back.y});
  });
  const auto distances = smooth_envelope(needed, static_cast<float>(take.fps), 4);
  return tabulate(targets.size(), [&](std::size_t t) {
    return Camera{.eye = targets[t] + tilt * z_axis * distances[t],
                  .target = targets[t],
                  .fov_y = 2 * std::atan(half_view.y)};
  });
}

}  // namespace

Camera orbit_round(const Camera& camera, const Orbit& orbit) {
  if (orbit == Orbit()) return camera;
  constexpr float lowest_m = 0.05f;
  const Vec3 back = camera.eye - camera.target;
  const float distance = glm::length(back) / orbit.zoom;
  const float floor = std::asin(std::clamp((lowest_m - camera.target.y) / distance, -1.f, 0.f));
  const float rise =
      std::clamp(std::atan2(back.y, std::hypot(back.x, back.z)) + orbit.pitch, floor, 80 * degree);
  const Quat turn = glm::angleAxis(std::atan2(back.x, back.z) + orbit.yaw, y_axis) *
                    glm::angleAxis(-rise, x_axis);
  return {camera.target + turn * z_axis * distance, camera.target, camera.fov_y};
}

Quat Camera::rotation() const {
  return glm::quatLookAtRH(direction_or(target - eye, -z_axis), y_axis);
}

Mat4 Camera::view_projection(float aspect, float nearest, float farthest) const {
  const float distance = glm::distance(eye, target);
  Mat4 projection = glm::perspectiveRH_ZO(fov_y, aspect, distance * nearest, distance * farthest);
  projection[1][1] *= -1;
  return projection * glm::lookAtRH(eye, target, y_axis);
}

std::vector<Camera> plan_camera(const Avatar& avatar, const Take& take, float aspect,
                                std::span<const Shot> shots) {
  const auto frame_at = [&](double time_s) {
    return static_cast<std::size_t>(
        std::clamp<double>(std::round(time_s * take.fps), 0, take.frames.size()));
  };
  std::vector<Camera> cameras;
  for (std::size_t i = 0; i < shots.size(); ++i) {
    const Run frames{cameras.size(),
                     i + 1 < shots.size() ? frame_at(shots[i + 1].start_s) : take.frames.size()};
    if (frames.end > frames.begin)
      std::ranges::copy(plan_shot(avatar, take, aspect, shots[i], frames),
                        std::back_inserter(cameras));
  }
  return cameras;
}

std::vector<Camera> plan_camera(const Avatar& avatar, const Take& take, float aspect,
                                Framing framing) {
  return plan_camera(avatar, take, aspect, std::array{Shot{.framing = framing}});
}

}  // namespace baolero
