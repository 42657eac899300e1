#include "baolero/animate/reduce_keys.hpp"

#include <algorithm>
#include <map>

#include "window_fit.hpp"

namespace baolero {
namespace {

using fitting::Four;
using fitting::TransformPart;

/// Frames are fitted this many at a time, with a key where two runs meet.
constexpr std::size_t frames_a_run = 512;

using KeysByFrame = std::map<std::size_t, Four>;

/// Replaces the keys from `first` on.
bool fit_lines(const fitting::WindowFit& fit, const PoseFrames& frames, std::size_t first,
               TransformPart part, std::span<Four> values, KeysByFrame& keys) {
  const auto between = [&](std::size_t from, std::size_t to, std::size_t t) {
    const float from_s = frames.time_s(first + from);
    const float share = (frames.time_s(first + t) - from_s) / (frames.time_s(first + to) - from_s);
    if (part != TransformPart::rotation) return values[from] + (values[to] - values[from]) * share;
    const Quat turn = blend(fitting::to_quat(values[from]), fitting::to_quat(values[to]), share);
    return simd::load(&turn);
  };
  const auto chosen = choose_keys(values.size(), [&](std::size_t from, std::size_t to) {
    // A line that fails most often does so in its middle.
    if (const std::size_t t = (from + to) / 2; !fit.fits(t, between(from, to, t))) return false;
    for (std::size_t t = from + 1; t < to; ++t)
      if (!fit.fits(t, between(from, to, t))) return false;
    return true;
  });
  keys.erase(keys.lower_bound(first), keys.end());
  bool met = true;
  for (std::size_t last = 0; const std::size_t key : chosen) {
    keys.emplace_hint(keys.end(), first + key, values[key]);
    met = met && fit.fits(key, values[key]);
    for (std::size_t t = last + 1; t < key; ++t) values[t] = between(last, key, t);
    last = key;
  }
  return met;
}

void append_key(JointTrack& track, TransformPart part, float time_s, Four value) {
  if (part == TransformPart::rotation) {
    auto& turns = track.rotation.values;
    const Quat turn = fitting::to_quat(value);
    turns.push_back(!turns.empty() && glm::dot(turn, turns.back()) < 0 ? -turn : turn);
    track.rotation.times_s.push_back(time_s);
    return;
  }
  Keys<Vec3>& keys = part == TransformPart::scale ? track.scale : track.translation;
  keys.times_s.push_back(time_s);
  keys.values.push_back(fitting::to_vec3(value));
}

}  // namespace

std::vector<std::size_t> choose_keys(std::size_t count,
                                     const std::function<bool(std::size_t, std::size_t)>& fits) {
  std::vector<std::size_t> keys{0};
  while (keys.back() + 1 < count) {
    const std::size_t from = keys.back();
    const auto further = [&](std::size_t to) {
      return std::min(to + 1 + (to - from) / 4, count - 1);
    };
    // A longer line may fit where a shorter one did not, so a few misses are let by.
    std::size_t best = from + 1;
    for (std::size_t to = best, misses = 0; misses < 3 && to + 1 < count;) {
      to = further(to);
      misses = fits(from, to) ? 0 : misses + 1;
      if (misses == 0) best = to;
    }
    for (std::size_t bad = further(best); bad > best + 1;) {
      const std::size_t middle = (best + bad) / 2;
      (fits(from, middle) ? best : bad) = middle;
    }
    keys.push_back(best);
  }
  return keys;
}

Clip reduce_keys(const Skeleton& skeleton, const SkinShell& shell, const PoseFrames& frames,
                 const Tolerance& tolerance) {
  const fitting::Budget budget(skeleton, shell, frames, tolerance, fitting::PlantMode::chain);
  fitting::WindowFit fit(skeleton, frames, budget);
  std::vector<EnumArray<TransformPart, KeysByFrame, 3>> keys(skeleton.joints.size());
  for (std::size_t first = 0; first + 1 < frames.count; first += frames_a_run)
    fit.run(first, std::min(frames_a_run + 1, frames.count - first),
            [&](std::size_t mover, TransformPart part, std::span<Four> values) {
              return fit_lines(fit, frames, first, part, values,
                               keys[budget.movers[mover].joint][part]);
            });

  Clip clip{.duration_s = frames.time_s(frames.count - 1)};
  for (int joint = 0; joint < std::ssize(keys); ++joint) {
    JointTrack track{joint};
    bool keyed = false;
    for (const TransformPart part : fitting::all_parts) {
      KeysByFrame& own = keys[joint][part];
      const Four fixed = get_part(budget.fixed[joint], part);
      if (own.empty() && !fitting::same(fixed, get_part(skeleton.joints[joint].rest, part)))
        own[0] = fixed;
      for (const auto& [frame, value] : own) append_key(track, part, frames.time_s(frame), value);
      keyed = keyed || !own.empty();
    }
    if (keyed) clip.tracks.push_back(std::move(track));
  }
  return clip;
}

}  // namespace baolero
