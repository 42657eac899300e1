#include "timeline.hpp"

#include <algorithm>
#include <cmath>

#include "grid.hpp"

namespace baolero::footage {
namespace {

constexpr double keys_per_s = 3;
/// A short shot has more keys a second, since each uncovers a little more of the background.
constexpr std::size_t least_keys = 12;
/// These two bound the pictures that are held in memory.
constexpr std::size_t most_anchors = 28;
constexpr std::ptrdiff_t near_keys = 7;  ///< Each way.
/// For this long, a lost dancer is taken to be where they were last seen, or are next seen.
constexpr double longest_loss_s = 0.6;
/// Hips within this share of the picture's width from its side are on their way out.
constexpr float leaving_share = 0.12f;

/// The nearest sighting of a dancer in the same shot, going one way from a picture.
const Sighting* next_seen(const VideoTracks& tracks, std::size_t dancer, std::size_t picture,
                          int step, double within_s) {
  const auto& sightings = tracks.dancers[dancer].sightings;
  for (std::size_t i = picture; i < sightings.size(); i += step) {
    if (std::abs(sightings[i].time_s - sightings[picture].time_s) > within_s) break;
    if (sightings[i].marks) return &sightings[i];
    if (starts_shot(tracks, step > 0 ? i + 1 : i)) break;
  }
  return nullptr;
}

/// So many of the indices below `count`, evenly spread, with the first and the last.
std::vector<std::size_t> spread_evenly(std::size_t count, std::size_t wanted) {
  const std::size_t taken = std::min(count, wanted);
  return tabulate(
      taken, [&](std::size_t i) { return i * (count - 1) / std::max<std::size_t>(taken - 1, 1); });
}

}  // namespace

double time_of(const VideoTracks& tracks, std::size_t picture) {
  return tracks.dancers[0].sightings[picture].time_s;
}

std::size_t picture_at(const VideoTracks& tracks, double time_s) {
  constexpr double rounding_s = 0.002;
  const auto& sightings = tracks.dancers[0].sightings;
  const auto next = std::ranges::upper_bound(sightings, time_s + rounding_s, {}, &Sighting::time_s);
  return std::max<std::ptrdiff_t>(next - sightings.begin() - 1, 0);
}

bool starts_shot(const VideoTracks& tracks, std::size_t picture) {
  return picture == 0 || (picture < tracks.background.size() && tracks.background[picture].cut);
}

std::vector<const Landmarks*> marks_near(const VideoTracks& tracks, std::size_t dancer,
                                         std::size_t picture) {
  std::vector<const Landmarks*> found;
  for (const int step : {-1, 1})
    if (const Sighting* seen = next_seen(tracks, dancer, picture, step, longest_loss_s);
        seen && seen->marks && !std::ranges::contains(found, &*seen->marks))
      found.push_back(&*seen->marks);
  return found;
}

bool is_out_of_view(const VideoTracks& tracks, std::size_t dancer, std::size_t picture) {
  const auto at_edge = [&](int step) {
    const Sighting* seen =
        next_seen(tracks, dancer, picture, step, std::numeric_limits<double>::infinity());
    if (!seen || !seen->marks) return false;
    const float across =
        middle_pixel(*seen->marks, Mark::left_hip).x / tracks.dancers[0].size.width;
    return std::min(across, 1 - across) < leaving_share;
  };
  return at_edge(-1) || at_edge(1);
}

std::vector<std::size_t> ShotKeys::donors_for(std::size_t key) const {
  const std::ptrdiff_t own = std::ranges::lower_bound(keys, key) - keys.begin();
  const std::span near(keys.begin() + std::max<std::ptrdiff_t>(own - near_keys, 0),
                       keys.begin() + std::min(own + near_keys + 1, std::ssize(keys)));
  std::vector<std::size_t> donors;
  std::ranges::set_union(near, anchors, std::back_inserter(donors));
  return donors;
}

ShotKeys shot_around(const VideoTracks& tracks, std::size_t picture) {
  ShotKeys shot{{picture, picture + 1}};
  auto& [begin, end] = shot.pictures;
  while (!starts_shot(tracks, begin)) --begin;
  while (end < tracks.dancers[0].sightings.size() && !starts_shot(tracks, end)) ++end;
  const auto wanted =
      static_cast<std::size_t>(keys_per_s * (time_of(tracks, end - 1) - time_of(tracks, begin)));
  for (const std::size_t i : spread_evenly(end - begin, std::max(wanted + 2, least_keys)))
    shot.keys.push_back(begin + i);
  for (const std::size_t i : spread_evenly(shot.keys.size(), most_anchors))
    shot.anchors.push_back(shot.keys[i]);
  return shot;
}

Mat3 tracked_warp(const VideoTracks& tracks, std::size_t from, std::size_t to, Size grid) {
  const Vec2 middle = sides_of(grid) / 2.f;
  const Vec2 cells_per_px = sides_of(grid) / sides_of(tracks.dancers[0].size);
  Mat3 warp(1);
  for (std::size_t i = std::min(from, to) + 1;
       i <= std::max(from, to) && i < tracks.background.size(); ++i) {
    const BackgroundMotion& motion = tracks.background[i].motion;
    const Vec2 right = std::exp(motion.zoom) * Vec2(std::cos(motion.roll), std::sin(motion.roll));
    const glm::mat2 turn(right, Vec2(-right.y, right.x));
    Mat3 step(turn);
    step[2] = Vec3(middle - turn * middle + motion.shift_px * cells_per_px, 1);
    warp = step * warp;
  }
  return from <= to ? warp : glm::inverse(warp);
}

}  // namespace baolero::footage
