#include <cmath>
#include <ranges>

#include "steady.hpp"
#include "steps.hpp"

namespace baolero::capture {
namespace {

/// Landmarks at even steps. Where nobody was found, the nearest earlier ones stand in.
struct Samples {
  std::vector<Landmarks> marks;
  std::vector<float> present;
};

Samples resample(const LandmarkTrack& track, float fps) {
  const auto& sightings = track.sightings;
  const long count = std::max(1L, std::lround((track.end_s - track.start_s) * fps));
  Samples samples;
  Landmarks held;
  for (const Sighting& sighting : std::views::reverse(sightings))
    held = sighting.marks.value_or(held);
  for (long t = 0; t < count; ++t) {
    const double time_s = track.start_s + static_cast<double>(t) / fps;
    const auto next = std::ranges::upper_bound(sightings, time_s, {}, &Sighting::time_s);
    const Sighting& from = next == sightings.begin() ? *next : *(next - 1);
    const Sighting& to = next == sightings.end() ? from : *next;
    // A frame that shows for long is a still picture, and not the start of a slow move.
    const double span_s = std::clamp(to.time_s - from.time_s, 1e-6, 0.25);
    const auto share = static_cast<float>(std::clamp(1 - (to.time_s - time_s) / span_s, 0., 1.));
    const Sighting& nearest = share < 0.5f ? from : to;
    held = nearest.marks.value_or(held);
    if (from.marks && to.marks) {
      for (const Mark mark : all_marks) {
        const Landmark& a = (*from.marks)[mark];
        const Landmark& b = (*to.marks)[mark];
        held[mark] = {glm::mix(a.pixel, b.pixel, share), glm::mix(a.world, b.world, share),
                      std::lerp(a.visibility, b.visibility, share)};
      }
    }
    samples.marks.push_back(held);
    samples.present.push_back(nearest.marks ? 1 : 0);
  }
  return samples;
}

/// The distance at which the model's own body, in metres, is as large as it is in the picture.
float distance_m(const Landmarks& marks, const Lens& lens) {
  using enum Mark;
  constexpr std::array used{left_ear, left_shoulder, left_elbow, left_hip, left_knee, left_ankle};
  float metres = 0;
  float pixels = 0;
  const Vec3 neck = (marks[left_shoulder].world + marks[right_shoulder].world) / 2.f;
  const Vec2 neck_pixel = middle_pixel(marks, left_shoulder);
  for (const Mark left : used) {
    for (const Mark mark : {left, mirror_mark(left)}) {
      const float weight = 0.02f + marks[mark].visibility;
      metres += weight * glm::length(Vec2(marks[mark].world - neck));
      pixels += weight * glm::distance(marks[mark].pixel, neck_pixel);
    }
  }
  return std::clamp(lens.focal_px * metres / std::max(pixels, 1.f), 0.3f, 100.f);
}

std::vector<float> find_distances(const Samples& samples, const Lens& lens, float fps) {
  auto logs = tabulate(samples.marks.size(),
                       [&](std::size_t t) { return std::log(distance_m(samples.marks[t], lens)); });
  logs = kalman_smooth(running_median(logs, fps, 0.2f), fps, 1.5f, samples.present);
  for (float& value : logs) value = std::exp(value);
  return logs;
}

/// How far inside the picture a landmark is, from 0 to 1. Just outside, the model's guess is good.
float in_picture(Vec2 pixel, const Lens& lens, float distance) {
  const Vec2 beyond = glm::abs(pixel - lens.middle) - lens.middle;
  return ramp(0.12f, 0.01f, std::max(beyond.x, beyond.y) * distance / lens.focal_px);
}

std::vector<float> find_seen(const Samples& samples, Mark mark, const Lens& lens,
                             const std::vector<float>& distances, float fps) {
  auto seen = tabulate(distances.size(), [&](std::size_t t) {
    const Landmarks& marks = samples.marks[t];
    // With both legs hidden, as by a desk or in a close shot, the model makes some up.
    const float either = std::max(marks[mark].visibility, marks[mirror_mark(mark)].visibility);
    const float hips_in = in_picture(middle_pixel(marks, Mark::left_hip), lens, distances[t]);
    float real = mark >= Mark::left_knee ? hips_in * ramp(0.25f, 0.55f, either) : 1;
    // In a close shot it makes up hands too.
    if (mark >= Mark::left_wrist && mark < Mark::left_hip)
      real = std::max(hips_in, ramp(0.3f, 0.6f, marks[mark].visibility));
    return samples.present[t] * real * in_picture(marks[mark].pixel, lens, distances[t]);
  });
  constexpr float bridged_s = 0.5f;
  constexpr float glimpse_s = 0.2f;
  seen = running_min(running_max(seen, fps, bridged_s / 2), fps, (bridged_s + glimpse_s) / 2);
  return blur(running_max(seen, fps, glimpse_s / 2), fps, 0.15f);
}

/// How much farther than the hips a point is, as a ratio. In a close shot the model's depths are
/// too rough to take at face value.
float depth_ratio(float z, float distance) { return 1 - 0.3f * std::tanh(z / distance / 0.3f); }

}  // namespace

Observed observe(const LandmarkTrack& track, float fps) {
  const Lens lens(track.size);
  const Samples samples = resample(track, fps);
  const std::size_t count = samples.marks.size();
  const auto distances = find_distances(samples, lens, fps);
  const auto over_time = [&](auto value) { return tabulate(count, value); };

  // Paths are smoothed in metres, in the picture's own axes, where the noise is known.
  const auto hip_rays = over_time(
      [&](std::size_t t) { return lens.ray(middle_pixel(samples.marks[t], Mark::left_hip)); });
  const auto steady_rays = kalman_smooth(hip_rays, fps, 6, samples.present);
  Observed result{.fps = fps};
  result.hips_in_camera = over_time([&](std::size_t t) { return steady_rays[t] * distances[t]; });

  for (const Mark mark : all_marks) {
    const auto weights = over_time([&](std::size_t t) {
      return samples.present[t] * (0.1f + 0.9f * samples.marks[t][mark].visibility);
    });
    const auto path = steady_path(
        over_time([&](std::size_t t) {
          const Landmark& landmark = samples.marks[t][mark];
          const Vec3 world = rotation_between(-z_axis, hip_rays[t]) * landmark.world;
          return Vec3(Vec2(lens.ray(landmark.pixel) - hip_rays[t]) * distances[t], world.z);
        }),
        weights, fps);
    result.points[mark] = over_time([&](std::size_t t) {
      const Vec3 hips = result.hips_in_camera[t];
      return (hips + Vec3(Vec2(path[t]), 0)) * depth_ratio(path[t].z, distances[t]) - hips;
    });
    result.seen[mark] = find_seen(samples, mark, lens, distances, fps);
  }

  for (const Side side : both_sides) {
    const auto velocity = [&](Mark left) {
      const auto rays = over_time(
          [&](std::size_t t) { return lens.ray(samples.marks[t][on_side(side, left)].pixel); });
      return derivative(kalman_smooth(rays, fps, 5, samples.present), fps);
    };
    const auto heel = velocity(Mark::left_heel);
    const auto toe = velocity(Mark::left_toe);
    result.foot_velocity[side] = over_time([&](std::size_t t) {
      return distances[t] * (glm::length(heel[t]) < glm::length(toe[t]) ? heel[t] : toe[t]);
    });
  }
  return result;
}

}  // namespace baolero::capture
