#include <cmath>

#include "steps.hpp"

/// Planted feet say how the hips move over them, but their errors add up. The picture says where
/// the hips are, but holds the camera's movement too. So the feet lead, and the picture corrects
/// them only while the dancer is stepping. Speeds are in leg lengths a second.
namespace baolero::capture {
namespace {

/// Anything faster is a cut, a zoom or a whip of the camera.
constexpr float max_speed = 7;
constexpr float max_depth_speed = 1.5f;

std::vector<Vec3> picture_velocities(const Observed& seen, float leg_m) {
  auto velocities = derivative(seen.hips_path, seen.fps);
  const auto speeds =
      tabulate(seen.size(), [&](std::size_t t) { return glm::length(velocities[t]) / leg_m; });
  const auto fastest = running_max(speeds, seen.fps, 0.2f);
  for (std::size_t t = 0; t < seen.size(); ++t) {
    // Distance is judged by size, which is too rough without the whole body in view.
    const Vec3 away = direction_or(flatten(seen.hips_path[t]), -z_axis);
    const Vec3 velocity = flatten(velocities[t]) / leg_m;
    const float receding = max_depth_speed * std::tanh(glm::dot(velocity, away) / max_depth_speed);
    velocities[t] =
        (reject(velocity, away) + away * receding * seen.either_seen(Mark::left_ankle, t)) *
        ramp(1.3f * max_speed, max_speed, fastest[t]) * seen.either_seen(Mark::left_shoulder, t);
  }
  return velocities;
}

/// How the hips must move for the planted feet to stay still. Nothing where none is planted.
std::vector<std::optional<Vec3>> foot_velocities(const Proportions& proportions,
                                                 const Performance& performance) {
  const auto& frames = performance.frames;
  PerSide<std::vector<Vec3>> slips;
  for (const Side side : both_sides) {
    slips[side] = derivative(
        tabulate(frames.size(),
                 [&](std::size_t t) {
                   const Vec3 ball =
                       sole_of(proportions, pose_body(proportions, frames[t].pose), side).ball;
                   return flatten(ball) / proportions.leg_length_m();
                 }),
        performance.fps);
  }
  return tabulate(frames.size(), [&](std::size_t t) -> std::optional<Vec3> {
    const auto [left, right] = frames[t].planted.values;
    if (!left && !right) return std::nullopt;
    return -(slips[left ? Side::left : Side::right][t] +
             slips[right ? Side::right : Side::left][t]) /
           2.f;
  });
}

}  // namespace

void find_travel(const Observed& seen, const Proportions& proportions, Performance& performance) {
  auto& frames = performance.frames;
  const auto by_picture = picture_velocities(seen, proportions.leg_length_m());
  const auto by_feet = foot_velocities(proportions, performance);
  std::vector<Vec3> velocities;
  std::vector<Vec3> misses;
  std::vector<float> stepping;
  for (std::size_t t = 0; t < frames.size(); ++t) {
    const float feet_seen = seen.either_seen(Mark::left_ankle, t);
    velocities.push_back(glm::mix(by_picture[t], by_feet[t].value_or(by_picture[t]), feet_seen));
    misses.push_back(by_picture[t] - velocities[t]);
    stepping.push_back(frames[t].planted[Side::left] && frames[t].planted[Side::right] ? 0 : 1);
  }
  misses = blur(misses, seen.fps, 0.4f);
  const auto stepping_near = blur(stepping, seen.fps, 0.4f);

  Vec3 place(0);
  auto path = tabulate(frames.size(), [&](std::size_t t) {
    const Vec3 velocity =
        velocities[t] + misses[t] * stepping[t] / std::max(stepping_near[t], 0.4f);
    place += velocity / seen.fps;
    return place - velocity / (2 * seen.fps);
  });
  path = kalman_smooth(path, seen.fps, 3.5f);
  for (std::size_t t = 0; t < frames.size(); ++t) frames[t].pose.travel += path[t] - path[0];
}

}  // namespace baolero::capture
