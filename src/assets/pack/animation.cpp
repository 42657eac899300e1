#include <algorithm>
#include <format>
#include <set>

#include "baolero/core/filter.hpp"
#include "baolero/core/limits.hpp"
#include "baolero/core/text.hpp"
#include "steps.hpp"

/// An avatar's own animations.
namespace baolero::packing {
namespace {

/// The times of a set of keys whose value changes.
struct Timeline {
  std::span<const float> times_s;
  Interpolation interpolation;
};

template <class T>
void add_timeline(std::vector<Timeline>& timelines, const Keys<T>& keys) {
  const bool constant =
      keys.interpolation != Interpolation::cubic &&
      std::ranges::adjacent_find(keys.values, std::not_equal_to()) == keys.values.end();
  if (!constant && !keys.times_s.empty()) timelines.push_back({keys.times_s, keys.interpolation});
}

/// The frame rate of a baked animation: one that is linear, with every key on a frame, and with a
/// key on most frames of some track. Any other has none.
std::optional<double> baked_rate(const AvatarAnimation& animation) {
  std::vector<Timeline> timelines;
  for (const JointTrack& track : animation.clip.tracks) {
    add_timeline(timelines, track.translation);
    add_timeline(timelines, track.rotation);
    add_timeline(timelines, track.scale);
  }
  for (const auto& [morph, keys] : animation.morphs) add_timeline(timelines, keys);
  if (timelines.empty()) return std::nullopt;

  constexpr double least_fps = 20;
  constexpr double slack_frames = 0.02;
  const std::span<const float> densest = std::ranges::max(timelines, {}, [](const Timeline& each) {
                                           return each.times_s.size();
                                         }).times_s;
  const double fps = static_cast<double>(densest.size() - 1) / (densest.back() - densest.front());
  const auto on_frame = [&](float time_s) {
    return std::abs(std::remainder(time_s * fps, 1)) < slack_frames;
  };
  const bool baked =
      fps >= least_fps && on_frame(animation.clip.duration_s) &&
      std::cmp_less(std::llround(animation.clip.duration_s * fps), 2 * densest.size()) &&
      std::ranges::all_of(timelines, [&](const Timeline& each) {
        return each.interpolation == Interpolation::linear &&
               std::ranges::all_of(each.times_s, on_frame);
      });
  return baked ? std::optional(fps) : std::nullopt;
}

/// Thinning keys needs the inverse of each joint, which one that is scaled to nothing lacks.
bool hides_a_joint(const Clip& clip) {
  constexpr float least_scale = 1e-4f;
  return std::ranges::any_of(clip.tracks, [](const JointTrack& track) {
    return std::ranges::any_of(track.scale.values, [](Vec3 scale) {
      return std::min({scale.x, scale.y, scale.z}) < least_scale;
    });
  });
}

float last_key_s(const ReducedTake& take) {
  float last_s = take.morph_times_s.empty() ? 0 : take.morph_times_s.back();
  for (const JointTrack& track : take.clip.tracks)
    for (const auto* times :
         {&track.translation.times_s, &track.rotation.times_s, &track.scale.times_s})
      if (!times->empty()) last_s = std::max(last_s, times->back());
  return last_s;
}

/// glTF gives an animation no length but that of its keys. If the last ones have been dropped, a
/// key that changes nothing takes their place. This also keeps an animation from being empty.
void keep_duration(const Avatar& avatar, float duration_s, ReducedTake& take) {
  constexpr float slack_s = 0.001f;
  if (count_keys(take) > 0 && last_key_s(take) > duration_s - slack_s) return;
  auto& tracks = take.clip.tracks;
  auto root = std::ranges::find(tracks, 0, &JointTrack::joint);
  if (root == tracks.end()) root = tracks.insert(tracks.begin(), {0});
  root->scale.values.push_back(root->scale.at(duration_s, avatar.skeleton.joints[0].rest.scale));
  root->scale.times_s.push_back(duration_s);
}

/// A pack joins meshes, and glTF gives all the morphs of a mesh one set of times. So these are the
/// times of every morph's keys, with more where straight lines would miss a step or a curve.
std::vector<float> shared_morph_times(const AvatarAnimation& animation) {
  constexpr int lines_per_curve = 16;
  std::set<float> times_s;
  for (const auto& [morph, keys] : animation.morphs) {
    times_s.insert(keys.times_s.begin(), keys.times_s.end());
    for (std::size_t key = 1; key < keys.times_s.size(); ++key) {
      const float from_s = keys.times_s[key - 1];
      const float to_s = keys.times_s[key];
      if (keys.interpolation == Interpolation::step) times_s.insert(std::nextafter(to_s, from_s));
      for (int i = 1; keys.interpolation == Interpolation::cubic && i < lines_per_curve; ++i)
        times_s.insert(std::lerp(from_s, to_s, static_cast<float>(i) / lines_per_curve));
    }
  }
  return {times_s.begin(), times_s.end()};
}

/// Nothing unless the animation is baked, and can be thinned within the tolerance.
std::optional<FittedMotion> thin_keys(const Avatar& avatar, const AvatarAnimation& animation,
                                      const Profile& profile) {
  const std::optional<double> fps = baked_rate(animation);
  if (!fps || hides_a_joint(animation.clip)) return std::nullopt;
  const std::size_t frames = std::llround(animation.clip.duration_s * *fps) + 1;
  if (frames * (avatar.skeleton.joints.size() + avatar.mesh.morphs.size()) >
      limits::max_motion_poses)
    return std::nullopt;
  const Take take{*fps, tabulate(frames, [&](std::size_t t) {
                    TakeFrame frame =
                        animation_frame(avatar, animation, static_cast<float>(t / *fps));
                    if (animation.morphs.empty()) frame.morph_weights.clear();
                    return frame;
                  })};
  FittedMotion thinned = pack_take(avatar, animation.clip.name, take, profile);
  return thinned.second.error_m <= profile.tolerance_m ? std::optional(std::move(thinned))
                                                       : std::nullopt;
}

Result<FittedMotion> keep_keys(const Avatar& avatar, const AvatarAnimation& animation) {
  ReducedTake kept{animation.clip, shared_morph_times(animation)};
  const std::vector<Morph>& morphs = avatar.mesh.morphs;
  if (kept.morph_times_s.size() * morphs.size() > limits::max_motion_poses)
    return fail(
        std::format("cannot pack {}: its animation \"{}\" is over the limit of {} morphs "
                    "times keys.",
                    avatar.name, printable(animation.clip.name, '?'), limits::max_motion_poses),
        "Shorten that animation, or remove morphs.");
  for (const float time_s : kept.morph_times_s) {
    const std::size_t first = kept.morph_weights.size();
    for (const Morph& morph : morphs) kept.morph_weights.push_back(morph.rest_weight);
    for (const auto& [morph, keys] : animation.morphs)
      kept.morph_weights[first + morph] = keys.at(time_s, morphs[morph].rest_weight);
  }
  const std::string& name = animation.clip.name;
  return FittedMotion{{name, std::move(kept)}, {name, key_times(animation.clip).size()}};
}

}  // namespace

Result<FittedMotion> pack_animation(const Avatar& avatar, const AvatarAnimation& animation,
                                    const Profile& profile) {
  std::optional<FittedMotion> thinned = thin_keys(avatar, animation, profile);
  Result<FittedMotion> fitted =
      thinned ? Result<FittedMotion>(std::move(*thinned)) : keep_keys(avatar, animation);
  if (!fitted) return fitted;
  keep_duration(avatar, animation.clip.duration_s, fitted->first.keys);
  fitted->second.keys = count_keys(fitted->first.keys);
  return fitted;
}

}  // namespace baolero::packing
