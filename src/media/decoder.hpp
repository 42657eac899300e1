#pragma once

#include <optional>

#include "baolero/core/result.hpp"
#include "ffmpeg.hpp"

namespace baolero::ffmpeg {

/// Decodes one stream of a media file. It skips what is damaged, and remembers that it did.
class Decoder {
 public:
  /// Opens the file and picks its main stream of this type, if it has one.
  static Result<Decoder> open(const std::filesystem::path& path, AVMediaType type);

  /// Null if the file has no stream of the type.
  const AVStream* stream() const { return stream_; }
  const AVFormatContext& format() const { return *format_; }
  const std::filesystem::path& path() const { return path_; }
  bool has_stream(AVMediaType type) const;
  bool met_damage() const { return met_damage_; }

  /// Gets ready to decode the stream.
  Result<> start();

  /// Moves to somewhere at or before a time. A file that cannot seek is read from where it is.
  void seek(double time_s);

  /// In place of `start` and `read`: the next packet as it is stored, or null at the end.
  AVPacket* read_coded();

  /// The next frame, or null at the end.
  Owned<AVFrame> read();

  /// Seconds from the file's first picture, or with none its first sound. All its streams share
  /// this clock.
  std::optional<double> seconds(std::int64_t timestamp) const;

 private:
  Decoder() = default;
  Result<> open_container(AVMediaType type);
  void feed();

  std::filesystem::path path_;
  Owned<AVIOContext> file_;
  std::unique_ptr<AVFormatContext, CloseInput> format_;
  Owned<AVCodecContext> codec_;
  Owned<AVPacket> packet_{av_packet_alloc()};
  AVStream* stream_ = nullptr;
  double origin_s_ = 0;
  bool met_damage_ = false;
  bool drained_ = false;
};

}  // namespace baolero::ffmpeg
