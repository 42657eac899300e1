#include "segments.hpp"

#include <algorithm>
#include <array>
#include <format>
#include <fstream>
#include <map>

#include "baolero/core/limits.hpp"

namespace baolero::ffmpeg {
namespace {

/// An MPEG stream's timestamps belong to a new recording if they step back, or leap ahead, by more
/// than this. A smaller leap is a gap in the same recording.
constexpr double max_step_back_s = 0.1;
constexpr double max_leap_s = 10;

Segment describe_segment(const Container& container, ByteRange bytes) {
  return {bytes, container.stated_duration_s(),
          container.main_stream(AVMEDIA_TYPE_AUDIO) != nullptr,
          container.main_stream(AVMEDIA_TYPE_VIDEO) != nullptr};
}

/// A link of an Ogg chain begins with one page for each of its streams, and only those pages have
/// the "beginning of stream" flag (RFC 3533, sections 4 and 6). Pages are found by their signature
/// and not by their lengths, as a link may be cut off in the middle of one.
std::vector<ByteRange> find_ogg_links(const std::filesystem::path& path) {
  constexpr std::uint64_t page_signature = 0x4f'67'67'53'00;  // "OggS" and version 0.
  constexpr std::uint64_t signature_mask = 0xff'ff'ff'ff'ff;
  constexpr int signature_bytes = 5;
  constexpr char beginning_of_stream = 2;

  std::vector<ByteRange> links(1);
  std::ifstream file(path, std::ios::binary);
  std::uint64_t recent = 0;
  std::int64_t position = 0;
  bool in_first_pages = true;
  for (std::istreambuf_iterator<char> byte(file), end; byte != end; ++byte, ++position) {
    if ((recent & signature_mask) == page_signature) {
      const bool is_first_page = *byte == beginning_of_stream;
      if (is_first_page && !in_first_pages) {
        links.back().end = position - signature_bytes;
        links.push_back({position - signature_bytes, 0});
        if (links.size() > limits::max_joined_parts) break;
      }
      in_first_pages = is_first_page;
    }
    recent = recent << 8 | static_cast<std::uint8_t>(*byte);
  }
  return links;
}

std::vector<Segment> find_ogg_segments(const std::filesystem::path& path) {
  const std::vector<ByteRange> links = find_ogg_links(path);
  std::vector<Segment> segments;
  for (const ByteRange link : links) {
    // A link that cannot be opened stays in the list, so that its reader reports the damage.
    segments.push_back({.bytes = link, .has_sound = true});
    if (links.size() == 1 || links.size() > limits::max_joined_parts) continue;
    if (const auto container = Container::open(path, AVMEDIA_TYPE_AUDIO, link))
      segments.back() = describe_segment(*container, link);
  }
  return segments;
}

/// Where a packet of an MPEG stream lies in the file, and when it plays.
struct PacketPlace {
  std::int64_t position = 0;
  double decode_s = 0;
  double start_s = 0;
  double end_s = 0;
  int stream = 0;
  bool is_sound = false;
  /// That of the last frame, where several are stored together.
  double last_decode_s = decode_s;
};

bool continues(const PacketPlace& earlier, const PacketPlace& later) {
  const double step_s = later.decode_s - earlier.last_decode_s;
  return step_s >= -max_step_back_s && step_s <= max_leap_s;
}

/// Adds a packet to the others of its stream.
void add_place(std::vector<PacketPlace>& places, const PacketPlace& place) {
  // Of several frames that are stored together, only the first has a position.
  if (place.position < 0) {
    if (places.empty() || !continues(places.back(), place)) return;
    places.back().last_decode_s = place.decode_s;
    places.back().end_s = std::max(places.back().end_s, place.end_s);
    return;
  }
  // One stray timestamp is damage, and not a recording of its own.
  if (places.size() >= 2) {
    const PacketPlace& before = places[places.size() - 2];
    if (continues(before, place) &&
        !(continues(before, places.back()) && continues(places.back(), place)))
      places.pop_back();
  }
  places.push_back(place);
}

std::map<int, std::vector<PacketPlace>> read_places_by_stream(const Container& container) {
  std::map<int, std::vector<PacketPlace>> streams;
  const Owned<AVPacket> packet(av_packet_alloc());
  for (; av_read_frame(&container.format(), packet.get()) >= 0; av_packet_unref(packet.get())) {
    const AVStream& stream = *container.streams()[packet->stream_index];
    const AVMediaType type = stream.codecpar->codec_type;
    if (packet->dts == AV_NOPTS_VALUE) continue;
    if (type != AVMEDIA_TYPE_AUDIO && type != AVMEDIA_TYPE_VIDEO) continue;
    const auto seconds = [&](std::int64_t ticks) {
      return static_cast<double>(ticks) * av_q2d(stream.time_base);
    };
    const double start_s = seconds(packet->pts == AV_NOPTS_VALUE ? packet->dts : packet->pts);
    add_place(streams[stream.index],
              {packet->pos, seconds(packet->dts), start_s, start_s + seconds(packet->duration),
               stream.index, type == AVMEDIA_TYPE_AUDIO});
  }
  return streams;
}

/// The packets of one sound stream and one picture stream at a time, in the order of the file.
/// Streams that run beside those, such as other languages or channels, are left out.
std::vector<PacketPlace> read_main_places(const Container& container) {
  std::vector<PacketPlace> places;
  std::array<std::int64_t, 2> taken_until{-1, -1};
  for (const auto& [index, own] : read_places_by_stream(container)) {
    if (own.empty() || own.front().position < taken_until[own.front().is_sound]) continue;
    taken_until[own.front().is_sound] = own.back().position;
    places.insert(places.end(), own.begin(), own.end());
  }
  std::ranges::stable_sort(places, {}, &PacketPlace::position);
  return places;
}

/// Takes the first segment's packets off the front of `places`.
Segment take_mpeg_segment(std::span<const PacketPlace>& places) {
  Segment segment{.bytes = {places.front().position, 0}};
  double start_s = places.front().start_s;
  double end_s = places.front().end_s;
  std::array<const PacketPlace*, 2> latest{};
  for (; !places.empty(); places = places.subspan(1)) {
    const PacketPlace& place = places.front();
    const PacketPlace* before = std::exchange(latest[place.is_sound], &place);
    // A leap is measured from the later of both streams, so a long gap in one of them is no join.
    const bool leaps = place.decode_s > end_s + max_leap_s;
    const bool restarts = before ? place.stream != before->stream ||
                                       place.decode_s < before->last_decode_s - max_step_back_s
                                 : place.decode_s < end_s - max_leap_s;
    if ((leaps || restarts) && place.position > segment.bytes.begin) {
      segment.bytes.end = place.position;
      break;
    }
    start_s = std::min(start_s, place.start_s);
    end_s = std::max(end_s, place.end_s);
    (place.is_sound ? segment.has_sound : segment.has_pictures) = true;
  }
  segment.duration_s = end_s - start_s;
  return segment;
}

/// A transport stream begins with the tables that name its codecs, a few packets before its first
/// sound or picture. This gives their position, so that they are not read with the segment before.
std::int64_t back_up_to_tables(const std::filesystem::path& path, std::int64_t position) {
  constexpr std::int64_t reach_bytes = 1024;
  // The sync byte, the flag for a table's start, and PID 0 (ITU-T H.222.0, section 2.4.3.2).
  constexpr std::string_view program_table("\x47\x40\x00", 3);
  std::string before(std::min(position, reach_bytes), 0);
  const std::int64_t first = position - std::ssize(before);
  std::ifstream(path, std::ios::binary).seekg(first).read(before.data(), std::ssize(before));
  const std::size_t found = before.rfind(program_table);
  return found == std::string::npos ? position : first + static_cast<std::int64_t>(found);
}

std::vector<Segment> find_mpeg_segments(const std::filesystem::path& path) {
  const auto container = Container::open(path, AVMEDIA_TYPE_VIDEO);
  if (!container) return {};
  const std::vector<PacketPlace> places = read_main_places(*container);
  std::vector<Segment> segments;
  for (std::span rest(places); !rest.empty();) segments.push_back(take_mpeg_segment(rest));
  for (std::size_t i = 1; i < segments.size() && container->is("mpegts"); ++i)
    segments[i - 1].bytes.end = segments[i].bytes.begin =
        back_up_to_tables(path, segments[i].bytes.begin);
  if (segments.size() < 2 || segments.size() > limits::max_joined_parts) return segments;
  segments.front().bytes.begin = 0;
  // FFmpeg gives no durations to the packets of a stream that it first meets far into a file. Each
  // segment is then read alone, to find where it ends.
  if (std::ranges::all_of(places, [](auto& place) { return place.end_s > place.start_s; }))
    return segments;
  for (Segment& segment : segments) {
    const auto alone = Container::open(path, AVMEDIA_TYPE_VIDEO, segment.bytes);
    const auto own_places = alone ? read_main_places(*alone) : std::vector<PacketPlace>();
    if (std::span rest(own_places); !rest.empty())
      segment.duration_s = std::max(segment.duration_s, take_mpeg_segment(rest).duration_s);
  }
  return segments;
}

}  // namespace

Result<std::vector<Segment>> find_segments(const std::filesystem::path& path,
                                           const Container& whole) {
  std::vector<Segment> segments;
  if (whole.is("ogg")) segments = find_ogg_segments(path);
  if (whole.is("mpegts") || whole.is("mpeg")) segments = find_mpeg_segments(path);
  if (segments.size() > limits::max_joined_parts)
    return fail(std::format("{} is joined from more than the limit of {} recordings.",
                            path.string(), limits::max_joined_parts),
                "Export it again as one recording.");
  if (segments.size() < 2) return std::vector{describe_segment(whole, {})};
  return segments;
}

}  // namespace baolero::ffmpeg
