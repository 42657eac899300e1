#include "fit_animations.hpp"

#include <algorithm>

#include "baolero/core/limits.hpp"

namespace baolero::loading {
namespace {

/// Calls `visit` with each set of keys that is not empty.
template <class Visit>
void visit_keys(AvatarAnimation& animation, Visit visit) {
  const auto if_keyed = [&](auto& keys) {
    if (!keys.times_s.empty()) visit(keys);
  };
  for (JointTrack& track : animation.clip.tracks) {
    if_keyed(track.translation);
    if_keyed(track.rotation);
    if_keyed(track.scale);
  }
  for (auto& [morph, keys] : animation.morphs) if_keyed(keys);
}

/// glTF allows no time before 0, which FBX does.
void measure_duration(AvatarAnimation& animation) {
  float first_s = 0;
  visit_keys(animation, [&](const auto& keys) { first_s = std::min(first_s, keys.times_s[0]); });
  visit_keys(animation, [&](auto& keys) {
    for (float& time_s : keys.times_s) time_s -= first_s;
    animation.clip.duration_s = std::max(animation.clip.duration_s, keys.times_s.back());
  });
}

/// Gives a part that has no keys one key of the file's value, unless that is its value at rest.
template <class T>
void hold_saved_value(Keys<T>& keys, T saved, T rest) {
  constexpr float rounding_share = 1e-5f;
  if (keys.times_s.empty() && glm::length(saved - rest) > rounding_share * glm::length(saved))
    keys = {{0}, {saved}};
}

/// For each joint of the loaded skeleton, the file's joint of the same name, or `no_joint`. Parents
/// tell namesakes apart.
std::vector<int> find_file_joints(const Skeleton& file, const Skeleton& loaded) {
  std::multimap<std::string_view, int> unmatched;
  for (int joint = 1; joint < std::ssize(file.joints); ++joint)
    unmatched.emplace(file.joints[joint].name, joint);
  std::vector<int> sources(loaded.joints.size(), no_joint);
  sources[0] = 0;
  for (std::size_t joint = 1; joint < sources.size(); ++joint) {
    const Joint& own = loaded.joints[joint];
    const auto [first, end] = unmatched.equal_range(own.name);
    if (first == end || own.parent == no_joint || sources[own.parent] == no_joint) continue;
    auto match = std::find_if(first, end, [&](const auto& named) {
      return file.joints[named.second].parent == sources[own.parent];
    });
    if (match == end) match = first;
    sources[joint] = match->second;
    unmatched.erase(match);
  }
  return sources;
}

/// The times of a clip's keys, with 60 more a second where those are far apart.
std::vector<float> dense_times(const Clip& clip) {
  constexpr float longest_gap_s = 0.051f;
  constexpr float added_per_s = 60;
  if (clip.duration_s > limits::max_motion_s)
    throw BadFile("one of its animations is over an hour long", "Shorten it.");
  std::vector<float> times_s{0};
  for (const float key_s : key_times(clip)) {
    const float last_s = times_s.back();
    const int steps = key_s - last_s > longest_gap_s
                          ? static_cast<int>(std::ceil((key_s - last_s) * added_per_s))
                          : 1;
    for (int step = 1; key_s > last_s && step <= steps; ++step)
      times_s.push_back(std::lerp(last_s, key_s, static_cast<float>(step) / steps));
  }
  return times_s;
}

void append_pose(JointTrack& track, float time_s, Transform local) {
  const auto append = [&](auto& keys, auto value) {
    keys.times_s.push_back(time_s);
    keys.values.push_back(value);
  };
  if (const auto& before = track.rotation.values;
      !before.empty() && glm::dot(before.back(), local.rotation) < 0)
    local.rotation = -local.rotation;
  append(track.translation, local.translation);
  append(track.rotation, local.rotation);
  append(track.scale, local.scale);
}

class AnimationFitter {
 public:
  /// Both must outlive this.
  AnimationFitter(const Skeleton& file, const Skeleton& loaded)
      : file_(&file), loaded_(&loaded), sources_(find_file_joints(file, loaded)) {}

  AvatarAnimation fit(DraftClip clip) const {
    AvatarAnimation animation{{.name = std::move(clip.name), .tracks = std::move(clip.tracks)},
                              std::move(clip.morphs)};
    measure_duration(animation);
    std::vector<JointTrack> tracks = tracks_under_new_parents(animation.clip);
    std::vector<JointTrack> own = by_file_joint(std::exchange(animation.clip.tracks, {}));
    // The root is added by loading, and keeps its new place.
    for (int joint = 1; joint < std::ssize(sources_); ++joint) {
      if (sources_[joint] == no_joint) continue;
      JointTrack& track = has_new_parent(joint) ? tracks[joint] : own[sources_[joint]];
      track.joint = joint;
      // What the clip does not move stays as the file has it, and not in the T-pose.
      const Transform& saved = file_->joints[sources_[joint]].rest;
      const Transform& rest = loaded_->joints[joint].rest;
      hold_saved_value(track.translation, saved.translation, rest.translation);
      hold_saved_value(track.rotation, saved.rotation, rest.rotation);
      hold_saved_value(track.scale, saved.scale, rest.scale);
      if (!track.translation.times_s.empty() || !track.rotation.times_s.empty() ||
          !track.scale.times_s.empty())
        animation.clip.tracks.push_back(std::move(track));
    }
    return animation;
  }

 private:
  bool has_new_parent(int joint) const {
    return sources_[joint] != no_joint &&
           file_->joints[sources_[joint]].parent != sources_[loaded_->joints[joint].parent];
  }

  /// A file may give a joint's three parts a track each.
  std::vector<JointTrack> by_file_joint(std::vector<JointTrack> parts) const {
    std::vector<JointTrack> tracks(file_->joints.size());
    for (JointTrack& part : parts) {
      JointTrack& track = tracks[part.joint];
      if (!part.translation.times_s.empty()) track.translation = std::move(part.translation);
      if (!part.rotation.times_s.empty()) track.rotation = std::move(part.rotation);
      if (!part.scale.times_s.empty()) track.scale = std::move(part.scale);
    }
    return tracks;
  }

  /// For each loaded joint that has a new parent, keys that take it where the file's clip does.
  std::vector<JointTrack> tracks_under_new_parents(const Clip& clip) const {
    std::vector<JointTrack> tracks(sources_.size());
    std::vector<int> moved;
    for (int joint = 1; joint < std::ssize(sources_); ++joint)
      if (has_new_parent(joint)) moved.push_back(joint);
    if (moved.empty()) return tracks;
    const std::vector<float> times_s = dense_times(clip);
    check_limit(times_s.size() * file_->joints.size(), limits::max_motion_poses,
                "joints times frames");
    Pose pose = rest_pose(*file_);
    std::vector<Mat4> world(pose.size());
    for (const float time_s : times_s) {
      evaluate(clip, time_s, pose);
      to_model_space(*file_, pose, world);
      for (const int joint : moved) {
        const Mat4& parent = world[sources_[loaded_->joints[joint].parent]];
        // A parent that is scaled to nothing hides the joint, wherever that is put.
        append_pose(tracks[joint], time_s,
                    std::isnormal(glm::determinant(parent))
                        ? decompose(glm::inverse(parent) * world[sources_[joint]])
                        : loaded_->joints[joint].rest);
      }
    }
    return tracks;
  }

  const Skeleton* file_;
  const Skeleton* loaded_;
  std::vector<int> sources_;
};

}  // namespace

std::vector<AvatarAnimation> fit_animations(Draft draft, const Skeleton& loaded) {
  check_limit(draft.clips.size() * loaded.joints.size(), limits::max_animations_times_nodes,
              "animations times nodes");
  const AnimationFitter fitter(draft.avatar.skeleton, loaded);
  std::vector<AvatarAnimation> animations;
  for (DraftClip& clip : draft.clips)
    if (!clip.tracks.empty() || !clip.morphs.empty())
      animations.push_back(fitter.fit(std::move(clip)));
  return animations;
}

}  // namespace baolero::loading
