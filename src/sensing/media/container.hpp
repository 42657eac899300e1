#pragma once

#include <optional>
#include <span>

#include "baolero/core/result.hpp"
#include "ffmpeg.hpp"

namespace baolero::ffmpeg {

/// Bytes of a file, from `begin` up to `end`. An `end` of 0 is the end of the file.
struct ByteRange {
  std::int64_t begin = 0;
  std::int64_t end = 0;
};

/// A media file, or a range of its bytes, that is open for reading packets.
class Container {
 public:
  /// `wanted` only chooses whether an error speaks of a song or of a video.
  static Result<Container> open(const std::filesystem::path& path, AVMediaType wanted,
                                ByteRange bytes = {});

  AVFormatContext& format() const { return *format_; }
  std::span<AVStream*> streams() const { return {format_->streams, format_->nb_streams}; }
  /// Whether FFmpeg's name for the format is this one.
  bool is(std::string_view format_name) const { return format_->iformat->name == format_name; }

  /// The stream of this type that a player would play, or null.
  AVStream* main_stream(AVMediaType type) const;
  /// The first timestamp of the main stream of this type.
  std::optional<double> start_s(AVMediaType type) const;
  /// The length that the file states, which may be a guess, or 0.
  double stated_duration_s() const;

 private:
  Container() = default;

  Owned<AVIOContext> file_;
  std::unique_ptr<AVFormatContext, CloseInput> format_;
};

}  // namespace baolero::ffmpeg
