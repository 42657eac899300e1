#include "baolero/animate/compressed_clip.hpp"

#include <algorithm>
#include <cassert>

#include "baolero/core/hash.hpp"
#include "clip_data.hpp"

namespace baolero {
namespace coding {

RigMark mark_of(const Skeleton& skeleton) {
  RigMark mark{static_cast<std::uint32_t>(skeleton.joints.size()), fnv1a({})};
  for (const Joint& joint : skeleton.joints) {
    mark.hash = fnv1a(joint.name + '/' + std::to_string(joint.parent) + '/', mark.hash);
    mark.size += glm::length(joint.rest.translation);
  }
  return mark;
}

namespace {

/// Moves the pose and the face a share of the way to those at a row of a block.
void play_block(const ClipData& data, std::size_t block, const WaveRow& row, float share,
                std::span<Transform> pose, FaceWeights* face) {
  BitReader in{data.bits.data() + data.starts[block]};
  const float level = data.level();
  for (const PackedTrack& track : data.tracks) {
    if (track.kind == TrackKind::face && !face) return;  // They come last.
    Four value = read_track(track, in, row, level);
    if (track.kind == TrackKind::face) {
      float& weight = face->values[track.target];
      weight = blend(weight, std::clamp(value[0], 0.f, 1.f), share);
    } else if (track.kind >= TrackKind::rotation) {
      Quat& rotation = pose[track.target].rotation;
      if (share < 1) value = simd::mix_rotations(simd::load(&rotation), value, share);
      simd::store(value, &rotation);
    } else {
      Transform& local = pose[track.target];
      Vec3& part = track.kind == TrackKind::scale ? local.scale : local.translation;
      part = share < 1 ? blend(part, fitting::to_vec3(value), share) : fitting::to_vec3(value);
    }
  }
}

}  // namespace
}  // namespace coding

bool CompressedClip::is_for(const Skeleton& skeleton) const {
  const coding::RigMark mark = coding::mark_of(skeleton);
  return mark.joints == data_->rig.joints && mark.hash == data_->rig.hash &&
         std::abs(mark.size - data_->rig.size) <= 1e-3f * mark.size;
}

const std::string& CompressedClip::name() const { return data_->name; }

float CompressedClip::duration_s() const {
  return static_cast<float>((data_->frames - 1) / data_->fps);
}

std::size_t CompressedClip::frame_count() const { return data_->frames; }

std::span<const ClipEvent> CompressedClip::events() const { return data_->events; }

void CompressedClip::sample(float time_s, std::span<Transform> pose, FaceWeights* face) const {
  const coding::ClipData& data = *data_;
  assert(pose.size() == data.rig.joints);
  const double place = time_s > 0 ? std::min(time_s * data.fps, data.frames - 1.) : 0;
  auto frame = static_cast<std::uint32_t>(place);
  auto share = static_cast<float>(place - frame);
  // The float that is nearest to a frame's time means that frame, however late in the clip.
  if (const std::uint32_t near = frame + (share > 0.5f ? 1 : 0);
      static_cast<float>(near / data.fps) == time_s) {
    frame = near;
    share = 0;
  }

  const auto table = coding::wave_table(data.groups);
  const std::size_t block = frame / table.size();
  const std::size_t t = frame % table.size();
  if (face) *face = {};
  if (t + 1 == table.size()) {
    coding::play_block(data, block, table[t], 1, pose, face);
    if (share > 0) coding::play_block(data, block + 1, table[0], share, pose, face);
    return;
  }
  // Frames are joined by straight lines, so that nothing can ring between them.
  coding::WaveRow row = table[t];
  for (std::size_t i = 0; i < data.groups; ++i) row[i] += (table[t + 1][i] - row[i]) * share;
  coding::play_block(data, block, row, 1, pose, face);
}

}  // namespace baolero
