#include <algorithm>
#include <format>

#include "baolero/core/limits.hpp"
#include "block_coder.hpp"
#include "track_plan.hpp"
#include "window_fit.hpp"

namespace baolero {
namespace coding {
namespace {

/// Longer blocks take fewer bits, and longer to sample. All are made about equally long.
std::uint8_t choose_groups(const PoseFrames& frames) {
  const double longest =
      frames_for(static_cast<std::size_t>(std::clamp(frames.fps / 6, 6., double{max_groups})));
  const double length = frames.count / std::ceil(frames.count / longest);
  return static_cast<std::uint8_t>(std::ceil((length - 1) / 4));
}

void add_constant_tracks(const Skeleton& skeleton, const fitting::Budget& budget, ClipData& data) {
  Pose fixed = budget.fixed;
  for (const fitting::Mover& mover : budget.movers)
    for (const fitting::TransformPart part : fitting::all_parts)
      if (mover.fitted[part])
        set_part(fixed[mover.joint], part, get_part(skeleton.joints[mover.joint].rest, part));
  for (std::size_t joint = 0; joint < fixed.size(); ++joint)
    for (const fitting::TransformPart part : fitting::all_parts)
      if (const Four value = get_part(fixed[joint], part);
          !fitting::same(value, get_part(skeleton.joints[joint].rest, part))) {
        data.tracks.push_back({static_cast<std::uint16_t>(joint), kind_of(part)});
        simd::store(value, data.tracks.back().centre.data());
      }
}

void add_face_tracks(const Clip& clip, float tolerance, ClipData& data) {
  for (const Face face : all_faces)
    if (std::ranges::any_of(clip.face[face].values, [](float weight) { return weight > 0; }))
      data.tracks.push_back({.target = static_cast<std::uint16_t>(face),
                             .kind = TrackKind::face,
                             .curves = 1,
                             .unit = tolerance});
}

void code_face(const ClipData& data, const PackedTrack& track, const Clip& clip,
               const PoseFrames& frames, std::size_t first, BitWriter& out) {
  std::vector<Four> values(std::min(data.block_frames(), frames.count - first));
  for (std::size_t t = 0; Four& value : values)
    value[0] =
        std::clamp(clip.face.values[track.target].at(frames.time_s(first + t++), 0), 0.f, 1.f);
  const Fits fits = [&](std::size_t t, Four value) {
    return std::abs(std::clamp(value[0], 0.f, 1.f) - values[t][0]) <= track.unit;
  };
  code_block(data, track, values, fits, out);
}

void add_blocks(const Skeleton& skeleton, const Clip& clip, const PoseFrames& frames,
                const fitting::Budget& budget, ClipData& data) {
  std::vector<EnumArray<fitting::TransformPart, std::size_t, 3>> places(budget.movers.size());
  for (std::size_t mover = 0, place = 0; mover < places.size(); ++mover)
    for (const fitting::TransformPart part : fitting::all_parts)
      if (budget.movers[mover].fitted[part]) places[mover][part] = place++;

  fitting::WindowFit fit(skeleton, frames, budget);
  const Fits fits = [&](std::size_t t, Four value) { return fit.fits(t, value); };
  for (std::size_t first = 0; first < frames.count; first += data.block_frames()) {
    std::vector<BitWriter> pieces(data.tracks.size());
    fit.run(first, std::min(data.block_frames(), frames.count - first),
            [&](std::size_t mover, fitting::TransformPart part, std::span<Four> values) {
              const std::size_t place = places[mover][part];
              return code_block(data, data.tracks[place], values, fits, pieces[place]);
            });
    BitWriter block;
    for (std::size_t i = 0; i < pieces.size(); ++i) {
      if (data.tracks[i].kind == TrackKind::face)
        code_face(data, data.tracks[i], clip, frames, first, pieces[i]);
      block.append(pieces[i]);
    }
    data.starts.push_back(static_cast<std::uint32_t>(data.bits.size()));
    data.bits += block.bytes();
  }
  data.bits.append(BitReader::slack_bytes, '\0');
  data.bits.shrink_to_fit();
}

bool is_playable(const Skeleton& skeleton, const Clip& clip) {
  const auto finite = [](const auto& keys) {
    using std::ranges::all_of;
    const auto number = [](auto value) { return glm::dot(value, value) < 1e24f; };
    return all_of(keys.times_s, number) && all_of(keys.values, number) &&
           all_of(keys.slopes_in, number) && all_of(keys.slopes_out, number);
  };
  return std::ranges::all_of(clip.tracks,
                             [&](const JointTrack& track) {
                               return track.joint >= 0 &&
                                      track.joint < std::ssize(skeleton.joints) &&
                                      finite(track.translation) && finite(track.rotation) &&
                                      finite(track.scale);
                             }) &&
         std::ranges::all_of(clip.face.values, finite) &&
         std::ranges::all_of(clip.events, [](auto& event) { return std::isfinite(event.time_s); });
}

}  // namespace
}  // namespace coding

Result<Compression> compress(const Skeleton& skeleton, const SkinShell& shell, const Clip& clip,
                             const Tolerance& tolerance, double fps) {
  const auto between = [](double value, double low, double high) {
    return value >= low && value <= high;
  };
  if (!between(tolerance.skin_m, 1e-6f, 1) || !between(tolerance.contact_share, 0.01f, 1) ||
      !between(tolerance.face, 1e-5f, 1))
    return fail("the tolerance is out of range.",
                "Give the skin 0.001 to 1000 mm, contacts a share of 0.01 to 1, and the face "
                "0.00001 to 1.");
  if (!coding::is_playable(skeleton, clip))
    return fail("the clip has a key that is not a number, or a joint that the skeleton lacks.",
                "Check the motion, and that it was made for this skeleton.");
  const std::size_t joints = skeleton.joints.size();
  const PoseFrames frames = frames_of(skeleton, clip, fps);
  if (!between(clip.duration_s, 0, limits::max_motion_s + 1) ||
      !between(joints, 1, limits::max_avatar_nodes) ||
      frames.count > limits::max_motion_poses / joints)
    return fail(
        std::format("the clip is over the limit of {} seconds, {} joints, or {} joints "
                    "times frames, or has no joint.",
                    limits::max_motion_s, limits::max_avatar_nodes, limits::max_motion_poses),
        "Compress it in parts, or at a lower rate.");

  const fitting::Budget budget(skeleton, shell, frames, tolerance, fitting::PlantMode::pin);
  auto data = std::make_shared<coding::ClipData>(
      clip.name, coding::mark_of(skeleton), static_cast<std::uint32_t>(frames.count), frames.fps,
      coding::choose_groups(frames), clip.events);
  data->tracks = coding::plan_tracks(skeleton, frames, budget, data->block_frames());
  coding::add_constant_tracks(skeleton, budget, *data);
  coding::add_face_tracks(clip, tolerance.face, *data);
  coding::add_blocks(skeleton, clip, frames, budget, *data);
  coding::wave_table(data->groups);  // Now, so that sampling never allocates.

  const CompressedClip made(std::move(data));
  const auto play = [&](float time_s, std::span<Transform> pose) { made.sample(time_s, pose); };
  return Compression{made, measure_error(skeleton, shell, frames, play),
                     frames.count * joints * sizeof(Transform)};
}

}  // namespace baolero
