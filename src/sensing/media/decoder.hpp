#pragma once

#include <optional>

#include "segments.hpp"

namespace baolero::ffmpeg {

/// Decodes the sound or the pictures of a media file, through each of its segments in turn. It
/// skips what is damaged, and remembers that it did.
class Decoder {
 public:
  /// Opens the file and picks its main stream of this type, if it has one.
  static Result<Decoder> open(const std::filesystem::path& path, AVMediaType type);

  /// The current segment's stream. Null if the file has none of the type.
  const AVStream* stream() const { return stream_; }
  const std::filesystem::path& path() const { return path_; }
  bool has_stream(AVMediaType type) const;
  bool met_damage() const { return met_damage_; }

  /// Whether the file has several segments.
  bool is_joined() const { return segments_.size() > 1; }
  /// The index of the segment that the last frame came from.
  std::size_t segment() const { return segment_; }
  /// False for a bare stream of frames, whose times FFmpeg only estimates.
  bool has_timestamps() const;

  /// The length of all segments by what the file states, which may be a guess, or 0.
  double stated_duration_s() const;
  /// Whether the stream really goes on after a time. It looks there, and decodes nothing.
  bool lasts_beyond(double time_s) const;

  /// Gets ready to decode the stream.
  Result<> start();

  /// Moves to somewhere before a time, and says whether it moved. A file that cannot seek exactly
  /// is read from where it is.
  bool seek(double time_s);

  /// In place of `start` and `read`: the segment's next packet as it is stored, or null at its end.
  AVPacket* read_coded();

  /// The next frame, or null at the end.
  Owned<AVFrame> read();

  /// A timestamp of the current segment, as seconds from the file's first picture, or with none
  /// from about its first sound. Sound and pictures share this clock, which runs on across joins.
  std::optional<double> seconds(std::int64_t timestamp) const;

 private:
  Decoder(std::filesystem::path path, AVMediaType type, std::vector<Segment> segments);
  void enter_segment(std::size_t index, Container container);
  bool next_segment();
  Owned<AVFrame> read_in_segment();

  std::filesystem::path path_;
  AVMediaType type_;
  std::vector<Segment> segments_;
  std::size_t segment_ = 0;
  std::unique_ptr<Container> container_;
  AVStream* stream_ = nullptr;
  Owned<AVCodecContext> codec_;
  Owned<AVPacket> packet_{av_packet_alloc()};
  /// How long before the first picture the first segment begins.
  double lead_in_s_ = 0;
  /// The time in the current segment's timestamps at which the file's clock reads 0.
  double origin_s_ = 0;
  bool met_damage_ = false;
  bool drained_ = false;
};

}  // namespace baolero::ffmpeg
