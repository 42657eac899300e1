#include <format>

#include "baolero/animate/compressed_clip.hpp"
#include "baolero/core/limits.hpp"
#include "baolero/platform/whole_file.hpp"
#include "motion_readers.hpp"

namespace baolero {
namespace loading {

MotionKind kind_of_motion(std::string_view bytes) {
  const std::string head = lower_case(decode_text(bytes.substr(0, 4096)));
  if (bytes.starts_with(record_separator)) return MotionKind::json;
  const std::string_view start = trimmed(head);
  // Our own JSON may open with a comment.
  if (!start.starts_with("gltf") && head.contains("\"baolero-motion\"")) return MotionKind::json;
  if (start.starts_with("gltf") || start.starts_with('{')) {
    if (bytes.contains("\"VRMC_vrm_animation\"")) return MotionKind::vrma;
    return head.contains("\"baolero-motion\"") || bytes.contains("\"baolero-motion\"")
               ? MotionKind::json
               : MotionKind::other;
  }
  if (head.contains("pathfiletype") || head.contains("datarate")) return MotionKind::trc;
  return head.contains("hierarchy") && head.contains("offset") && !start.starts_with("kaydara") &&
                 !start.starts_with(';')
             ? MotionKind::bvh
             : MotionKind::other;
}

void check_timing(double fps, std::size_t frames) {
  if (!(fps >= limits::min_fps && fps <= limits::max_motion_fps))
    throw BadFile(
        std::format("it has {:.6g} frames a second", fps),
        std::format("Export it at from {} to {}.", limits::min_fps, limits::max_motion_fps));
  if (frames == 0) throw BadFile("it has no frames");
  if (frames / fps > limits::max_motion_s + 1)
    throw BadFile(std::format("it is over the limit of {} seconds", limits::max_motion_s),
                  "Export it in parts.");
}

LoadedMotion retarget_draft(Draft& draft, Recording recording) {
  check_timing(recording.fps, recording.frames);
  const Skeleton& skeleton = recording.skeleton = draft.avatar.skeleton;
  // Files give a frame's time to a few digits only.
  if (const float whole = std::round(recording.fps); std::abs(recording.fps / whole - 1) < 3e-4f)
    recording.fps = whole;
  const auto stride = static_cast<std::size_t>(std::ceil(recording.fps / limits::max_fps));
  recording.fps /= stride;
  recording.frames = (recording.frames + stride - 1) / stride;
  recording.pose = [own = recording.pose, stride](std::size_t t, std::span<Transform> pose) {
    own(t * stride, pose);
  };
  check_limit(recording.frames * skeleton.joints.size(), limits::max_motion_poses,
              "joints times frames");

  auto [performance, up, skipped_first] = to_performance(recording);
  if (skipped_first) draft.warn("its first frame is a pose apart from the motion, and is left out");
  LoadedMotion motion{.performance = std::move(performance),
                      .format = draft.format,
                      .up = up,
                      .warnings = draft.warnings};
  for (const Bone bone : all_bones)
    if (skeleton.has(bone)) motion.bones[bone] = skeleton.joints[skeleton.humanoid[bone]].name;
  return motion;
}

namespace {

LoadedMotion read_any_motion(std::string_view bytes, const std::filesystem::path& path,
                             const MotionOptions& options) {
  if (CompressedClip::recognise(bytes))
    throw BadFile("it is a compressed clip, which holds no skeleton and fits only one avatar",
                  "Name it in that avatar's graph, or give the motion that it was packed from.");
  switch (kind_of_motion(bytes)) {
    case MotionKind::bvh:
      return read_bvh(decode_text(bytes), options.bones);
    case MotionKind::trc:
      return read_trc(decode_text(bytes));
    case MotionKind::json:
      return bytes.starts_with(record_separator) ? read_motion_pieces(bytes)
                                                 : read_motion_json(bytes);
    default:
      return read_scene_motion(read_draft(bytes, path, Wanted::motion), options);
  }
}

void check_sanity(const Performance& performance) {
  for (const PerformanceFrame& frame : performance.frames) {
    float sum = frame.hands_meet + glm::length(frame.hand_gap) + glm::length(frame.gaze);
    for (const Quat rotation : frame.pose.rotations.values) sum += glm::length(rotation);
    if (!std::isfinite(sum) || !(glm::length(frame.pose.travel) < limits::max_motion_travel))
      throw BadFile("its legs have no length, or it travels impossibly far",
                    "Check its rig and its units.");
  }
}

}  // namespace
}  // namespace loading

Result<LoadedMotion> decode_motion(std::string_view bytes, const std::filesystem::path& path,
                                   const MotionOptions& options) {
  return loading::attempt(path, [&] {
    LoadedMotion motion = loading::read_any_motion(bytes, path, options);
    loading::check_sanity(motion.performance);
    if (!options.clip.empty() && motion.clips.empty())
      throw loading::BadFile("it has no clip called \"" + options.clip + "\"",
                             "It holds one motion, with no name.");
    return motion;
  });
}

Result<LoadedMotion> load_motion(const std::filesystem::path& path, const MotionOptions& options) {
  return read_whole_file(path, limits::max_motion_bytes).and_then([&](const std::string& bytes) {
    return decode_motion(bytes, path, options);
  });
}

}  // namespace baolero
