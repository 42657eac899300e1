#include <algorithm>
#include <format>

#include "baolero/core/hash.hpp"
#include "baolero/core/limits.hpp"
#include "clip_data.hpp"

namespace baolero {
namespace coding {
namespace {

constexpr std::string_view clip_magic = "BCLP";
constexpr std::uint16_t clip_version = 1;
/// The magic, the version, the file's length and the hash of all that follows.
constexpr std::size_t clip_head_bytes = 14;

struct FieldWriter {
  std::string bytes;

  template <class T>
  void field(const T& value) {
    bytes.append(reinterpret_cast<const char*>(&value), sizeof value);
  }
  void count(const auto& list, std::size_t /*least_bytes*/) {
    field(static_cast<std::uint32_t>(list.size()));
  }
  void text(const std::string& value) {
    count(value, 1);
    bytes += value;
  }
};

/// Beyond the end it reads nothing, and remembers that.
struct FieldReader {
  std::string_view bytes;
  bool whole = true;

  template <class T>
  void field(T& value) {
    whole = whole && bytes.size() >= sizeof value;
    if (!whole) return;
    bytes.remove_prefix(bytes.copy(reinterpret_cast<char*>(&value), sizeof value));
  }
  void count(auto& list, std::size_t least_bytes) {
    std::uint32_t size = 0;
    field(size);
    whole = whole && size <= bytes.size() / least_bytes;
    if (whole) list.resize(size);
  }
  void text(std::string& value) {
    count(value, 1);
    if (whole) bytes.remove_prefix(bytes.copy(value.data(), value.size()));
  }
};

/// The order of the file, for both writing and reading.
void visit_fields(auto& file, auto& data) {
  file.field(data.rig.joints);
  file.field(data.rig.hash);
  file.field(data.rig.size);
  file.field(data.frames);
  file.field(data.fps);
  file.field(data.groups);
  file.text(data.name);
  file.count(data.events, 8);
  for (auto& event : data.events) {
    file.field(event.time_s);
    file.text(event.name);
  }
  file.count(data.tracks, 20);
  for (auto& track : data.tracks) {
    file.field(track.target);
    file.field(track.kind);
    file.field(track.curves);
    file.field(track.centre);
    if (track.curves > 0) file.field(track.unit);
    if (track.curves == 3) file.field(track.axes);
  }
  file.count(data.starts, 4);
  for (auto& start : data.starts) file.field(start);
  file.text(data.bits);
}

/// Its numbers are small enough that whatever the curves say, its value is finite.
bool is_sound(const PackedTrack& track, std::size_t joints) {
  if (track.kind > TrackKind::face) return false;
  const bool turns = track.kind == TrackKind::rotation || track.kind == TrackKind::spin;
  const Four centre = simd::load(track.centre.data());
  const float square = simd::dot(centre, centre)[0];
  return (track.curves == 0 || track.curves == PackedTrack::curves_of(track.kind)) &&
         track.target < (track.kind == TrackKind::face ? face_count : joints) &&
         (turns ? std::abs(square - 1) < 0.01f : square < 1e30f) && track.unit >= 0 &&
         track.unit <= (turns ? 1 : 1e9f);
}

bool is_sound(const ClipData& data, std::size_t block) {
  const std::size_t end = 8 * (data.bits.size() - BitReader::slack_bytes);
  BitReader in{data.bits.data(), std::size_t{8} * data.starts[block]};
  if (in.at > end) return false;
  for (const PackedTrack& track : data.tracks) {
    if (track.curves == 0) continue;
    if (in.at >= end) return false;
    if (in.take(1) == 0) continue;
    if (in.at += step_width; in.at > end) return false;
    for (std::size_t i = 0; i < track.curves; ++i)
      if (!skip_curve(in, end, data.groups)) return false;
  }
  // Blocks do not overlap, so that checking them takes no longer than the file is long.
  return block + 1 == data.starts.size() || in.at <= std::size_t{8} * data.starts[block + 1];
}

bool is_sound(const ClipData& data) {
  const auto of_joint = [](const PackedTrack& track) { return track.kind != TrackKind::face; };
  if (data.rig.joints > limits::max_avatar_nodes || data.frames == 0 || data.groups > max_groups ||
      !(data.fps > 0 && data.fps < 1e30 &&
        (data.frames - 1) / data.fps <= limits::max_motion_s + 1) ||
      data.starts.size() != data.block_count() || data.bits.size() < BitReader::slack_bytes ||
      data.tracks.size() > std::size_t{3} * data.rig.joints + face_count ||
      std::uint64_t{data.frames} * data.rig.joints > limits::max_motion_poses ||
      !std::ranges::is_partitioned(data.tracks, of_joint))
    return false;
  for (const ClipEvent& event : data.events)
    if (!std::isfinite(event.time_s)) return false;
  for (const PackedTrack& track : data.tracks)
    if (!is_sound(track, data.rig.joints)) return false;
  for (std::size_t block = 0; block < data.starts.size(); ++block)
    if (!is_sound(data, block)) return false;
  return true;
}

}  // namespace
}  // namespace coding

bool CompressedClip::recognise(std::string_view bytes) {
  return bytes.starts_with(coding::clip_magic);
}

std::string CompressedClip::encode() const {
  coding::FieldWriter body;
  visit_fields(body, *data_);
  coding::FieldWriter file{std::string(coding::clip_magic)};
  file.field(coding::clip_version);
  file.field(static_cast<std::uint32_t>(coding::clip_head_bytes + body.bytes.size()));
  file.field(fnv1a(body.bytes));
  return file.bytes + body.bytes;
}

Result<CompressedClip> CompressedClip::decode(std::string_view bytes, std::string_view file) {
  const auto refuse = [&](std::string_view cause, const char* hint = "Copy it or pack it again.") {
    return fail(std::format("{} {}.", file, cause), hint);
  };
  if (!recognise(bytes))
    return refuse("is not a .bclip file",
                  "Make one with `baolero pack AVATAR --motion MOTION -o NAME.bclip`.");
  coding::FieldReader in{bytes.substr(coding::clip_magic.size())};
  std::uint16_t version = 0;
  std::uint32_t size = 0;
  std::uint32_t hash = 0;
  in.field(version);
  if (in.whole && version != coding::clip_version)
    return refuse(
        std::format("is of version {}, and only {} is known", version, coding::clip_version),
        "Update Baolero, or pack it again.");
  in.field(size);
  in.field(hash);
  if (!in.whole || bytes.size() < size) return refuse("is cut short");
  if (bytes.size() != size || fnv1a(in.bytes) != hash) return refuse("is damaged");
  auto data = std::make_shared<coding::ClipData>();
  visit_fields(in, *data);
  if (!in.whole || !in.bytes.empty() || !coding::is_sound(*data)) return refuse("is malformed");
  coding::wave_table(data->groups);  // Now, so that sampling never allocates.
  return CompressedClip(std::move(data));
}

}  // namespace baolero
