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

constexpr float no_cut = std::numeric_limits<float>::lowest();

/// How a shot looks at its subjects.
struct Lens {
  Quat tilt;
  Vec2 half_view;  ///< The tangents of half the angles of view.

  /// For each edge of the safe area, how far back from the origin the camera must be, along its own
  /// axis, for a point to be inside that edge.
  Vec4 distances_for(Vec3 point) const {
    const Vec3 seen = glm::conjugate(tilt) * point;
    const Vec2 back = Vec2(seen) / (safe_area * half_view);
    return Vec4(back, -back) + seen.z;
  }
};

/// What one frame must keep in the picture.
struct Extent {
  Bounds box;
  Vec4 distances{std::numeric_limits<float>::lowest()};
};

/// Of the skin above `cut_m`, and of a trunk that dips below it. A frame with nobody on stage is
/// like the nearest that has somebody.
std::vector<Extent> measure_subjects(std::span<const AnimatedModel> subjects, Run frames,
                                     const Lens& lens, float cut_m) {
  std::vector<Extent> extents(frames.size());
  for (const AnimatedModel& subject : subjects) {
    SkinPoints skin(subject,
                    std::max(400 / subjects.size(), subject.model->mesh.vertices.size() / 60));
    for (std::size_t t = 0; t < extents.size(); ++t)
      skin.visit(frames.begin + t, [&](Vec3 point, const Vertex& vertex) {
        const bool trunk = vertex.position.y >= cut_m && std::abs(vertex.position.x) < cut_m / 4;
        if (point.y < cut_m && !trunk) return;
        extents[t].box.add(point);
        extents[t].distances = glm::max(extents[t].distances, lens.distances_for(point));
      });
  }
  const auto seen =
      std::ranges::find(extents, false, [](const Extent& one) { return one.box.empty(); });
  Extent last = seen == extents.end() ? Extent{{Vec3(0), Vec3(0)}} : *seen;
  for (Extent& extent : extents) last = extent = extent.box.empty() ? last : extent;
  return extents;
}

std::vector<Vec3> plan_targets(std::span<const Extent> extents, float fps, float height_m,
                               float cut_m) {
  const auto each = [&](auto get) {
    return tabulate(extents.size(), [&](std::size_t t) { return get(extents[t].box); });
  };
  const auto tops = smooth_envelope(
      each([&](const Bounds& box) { return std::max(box.high.y, height_m); }), fps, 3);
  auto targets = blur(each([](const Bounds& box) { return box.centre(); }), fps, 0.7f);
  for (std::size_t t = 0; t < targets.size(); ++t)
    targets[t].y = std::lerp(std::max(cut_m, 0.f), tops[t], cut_m > 0 ? 0.52f : 0.48f);
  return targets;
}

/// The height below which an upper shot shows nothing: the lowest waist, if anyone has one.
float find_cut_m(std::span<const AnimatedModel> subjects, float height_m) {
  std::optional<float> cut_m;
  for (const AnimatedModel& subject : subjects)
    if (const Avatar& avatar = *subject.model;
        avatar.skeleton.has(Bone::spine) && !avatar.soft_body && !avatar.four_legged)
      cut_m = std::min(cut_m.value_or(0.7f * height_m), avatar.proportions.rest[Bone::spine].y);
  return cut_m.value_or(no_cut);
}

std::vector<Camera> plan_shot(std::span<const AnimatedModel> subjects, float aspect,
                              const Shot& shot, Run frames) {
  if (shot.subject) subjects = subjects.subspan(*shot.subject, 1);
  const auto fps = static_cast<float>(subjects[0].take.fps);
  float height_m = 0;
  for (const AnimatedModel& subject : subjects)
    height_m = std::max(height_m, rest_bounds(subject.model->mesh).high.y);
  const float cut_m = shot.framing == Framing::upper ? find_cut_m(subjects, height_m) : no_cut;
  const Lens lens{glm::angleAxis(shot.yaw, y_axis) * glm::angleAxis(-shot.look_down, x_axis),
                  Vec2(aspect, 1) * std::tan(short_side_fov / 2) / std::min(aspect, 1.f)};

  std::vector<Extent> extents = measure_subjects(subjects, frames, lens, cut_m);
  if (shot.still) {
    Extent all;
    for (const auto& [box, distances] : extents)
      all = {{glm::min(all.box.low, box.low), glm::max(all.box.high, box.high)},
             glm::max(all.distances, distances)};
    extents = {all};
  }
  const std::vector<Vec3> targets = plan_targets(extents, fps, height_m, cut_m);
  const float nearest_m =
      (cut_m == no_cut ? height_m / calm_height : height_m - cut_m) / (2 * lens.half_view.y);
  const auto needed = tabulate(targets.size(), [&](std::size_t t) {
    const Vec4 back = extents[t].distances - lens.distances_for(targets[t]);
    return std::max({nearest_m, back.x, back.y, back.z, back.w});
  });
  const auto distances = smooth_envelope(needed, fps, 4);
  return tabulate(frames.size(), [&](std::size_t frame) {
    const std::size_t t = shot.still ? 0 : frame;
    return Camera{.eye = targets[t] + lens.tilt * z_axis * distances[t],
                  .target = targets[t],
                  .fov_y = 2 * std::atan(lens.half_view.y)};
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
  return {camera.target + turn * z_axis * distance, camera.target, camera.fov_y, camera.roll};
}

Quat Camera::rotation() const {
  return glm::quatLookAtRH(direction_or(target - eye, -z_axis), y_axis) *
         glm::angleAxis(roll, z_axis);
}

Mat4 Camera::view_projection(float aspect, float nearest, float farthest) const {
  const float distance = glm::distance(eye, target);
  Mat4 projection = glm::perspectiveRH_ZO(fov_y, aspect, distance * nearest, distance * farthest);
  projection[1][1] *= -1;
  return projection * glm::lookAtRH(eye, target, rotation() * y_axis);
}

std::vector<Camera> plan_camera(std::span<const AnimatedModel> subjects, float aspect,
                                std::span<const Shot> shots) {
  const TakeView& take = subjects[0].take;
  const auto frame_at = [&](double time_s) {
    return static_cast<std::size_t>(
        std::clamp<double>(std::round(time_s * take.fps), 0, take.frames));
  };
  std::vector<Camera> cameras;
  for (std::size_t i = 0; i < shots.size(); ++i) {
    const Run frames{cameras.size(),
                     i + 1 < shots.size() ? frame_at(shots[i + 1].start_s) : take.frames};
    if (frames.end > frames.begin)
      std::ranges::copy(plan_shot(subjects, aspect, shots[i], frames), std::back_inserter(cameras));
  }
  return cameras;
}

std::vector<Camera> plan_camera(const Avatar& avatar, const Take& take, float aspect,
                                Framing framing) {
  return plan_camera(alone(avatar, take), aspect, std::array{Shot{.framing = framing}});
}

}  // namespace baolero
