#include <algorithm>

#include "baolero/core/limits.hpp"
#include "motion_readers.hpp"

namespace baolero::loading {
namespace {

template <class Visit>
void for_each_timeline(const DraftClip& clip, Visit visit) {
  for (const JointTrack& track : clip.tracks)
    for (const auto* times :
         {&track.translation.times_s, &track.rotation.times_s, &track.scale.times_s})
      if (!times->empty()) visit(*times);
  for (const auto& [morph, keys] : clip.morphs)
    if (!keys.times_s.empty()) visit(keys.times_s);
}

/// The times of the first key and the last.
Vec2 extent_of(const DraftClip& clip) {
  std::optional<Vec2> extent;
  for_each_timeline(clip, [&](const std::vector<float>& times) {
    const Vec2 before = extent.value_or(Vec2(times.front(), times.back()));
    extent = {std::min(before.x, times.front()), std::max(before.y, times.back())};
  });
  return extent.value_or(Vec2(0));
}

/// That of the closest keys, so that frames fall on them. Keys that are far apart get 30.
float rate_of(const DraftClip& clip) {
  float fps = 0;
  for_each_timeline(clip, [&](const std::vector<float>& times) {
    if (times.size() > 2)
      fps = std::max(fps, (times.size() - 1) / std::max(times.back() - times.front(), 1e-6f));
  });
  return fps < 20 ? 30 : std::min<float>(std::round(fps * 100) / 100, limits::max_fps);
}

/// Puts it first.
void choose_clip(std::vector<DraftClip>& clips, const std::string& name) {
  if (clips.empty())
    throw BadFile("it holds no animation", "Export it with its animation, or give it as --avatar.");
  std::string known;
  for (std::size_t i = 0; DraftClip& clip : clips) {
    if (++i; clip.name.empty()) clip.name = std::to_string(i);
    if (i <= 30) add_to_list(known, clip.name);
  }
  const auto chosen =
      name.empty()
          ? std::ranges::max_element(
                clips, {}, [](auto& clip) { return extent_of(clip).y - extent_of(clip).x; })
          : std::ranges::find(clips, name, &DraftClip::name);
  if (chosen == clips.end())
    throw BadFile("it has no clip called \"" + name + "\"", "It has: " + known + ".");
  std::rotate(clips.begin(), chosen, chosen + 1);
}

/// An expression is as far on as the least of its morphs.
float weight_of(const Expression& expression, const DraftClip& clip, float time_s) {
  float weight = expression.morphs.empty() ? 0 : 1;
  for (const MorphBind& bind : expression.morphs) {
    const auto keys = clip.morphs.find(bind.morph);
    if (bind.weight > 0)
      weight = std::min(weight,
                        keys == clip.morphs.end() ? 0 : keys->second.at(time_s, 0) / bind.weight);
  }
  return weight;
}

void read_face(const Draft& draft, const Clip& clip, float start_s, Performance& performance) {
  Pose pose = rest_pose(draft.avatar.skeleton);
  bool driven = false;
  for (std::size_t t = 0; PerformanceFrame& frame : performance.frames) {
    const float time_s = start_s + t++ / performance.fps;
    if (draft.is_vrm) evaluate(clip, time_s, pose);
    for (const Face face : all_faces) {
      const auto joint = draft.face_joints.find(face);
      frame.face[face] =
          std::clamp(joint != draft.face_joints.end()
                         ? pose[joint->second].translation.x
                         : weight_of(draft.avatar.expression(face), draft.clips[0], time_s),
                     0.f, 1.f);
    }
    if (draft.gaze_joint != no_joint)
      frame.gaze = gaze_towards(pose[draft.gaze_joint].rotation * z_axis);
    driven = driven || frame.face != FaceWeights{};
  }
  for (PerformanceFrame& frame : performance.frames) frame.face_driven = driven ? 1 : 0;
}

}  // namespace

LoadedMotion read_scene_motion(Draft draft, const MotionOptions& options) {
  choose_clip(draft.clips, options.clip);
  map_humanoid(draft, options.bones);
  guess_expressions(draft);
  const Vec2 extent = extent_of(draft.clips[0]);
  const float fps = rate_of(draft.clips[0]);
  const double duration_s = std::min<double>(extent.y - extent.x, 2 * limits::max_motion_s);
  const auto frames = static_cast<std::size_t>(std::lround(duration_s * fps)) + 1;
  const Clip clip{.tracks = std::move(draft.clips[0].tracks)};
  check_limit(frames * (clip.tracks.size() / 3), limits::max_motion_poses, "joints times frames");

  const Pose saved = rest_pose(draft.avatar.skeleton);
  const bool rest_is_known = draft.is_vrm || adopt_bind_pose(draft);
  LoadedMotion motion = retarget_draft(draft, {.fps = fps,
                                               .frames = frames,
                                               .pose =
                                                   [&](std::size_t t, std::span<Transform> pose) {
                                                     std::ranges::copy(saved, pose.begin());
                                                     evaluate(clip, extent.x + t / fps, pose);
                                                   },
                                               .is_t_pose = draft.format == "VRM animation",
                                               .rest_may_be_posed = !rest_is_known,
                                               .joint_orients = draft.joint_orients});
  read_face(draft, clip, extent.x + (frames - motion.performance.frames.size()) / fps,
            motion.performance);
  for (const DraftClip& each : draft.clips) motion.clips.push_back(each.name);
  return motion;
}

}  // namespace baolero::loading
