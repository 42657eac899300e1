#pragma once

#include <optional>
#include <span>

#include "baolero/core/image.hpp"
#include "baolero/core/pimpl.hpp"
#include "baolero/media/sound_reader.hpp"
#include "baolero/platform/staged_file.hpp"

namespace baolero {

/// H.264 and AAC with the index at the front, VP9 and Opus, ProRes and AAC, or a GIF that loops.
enum class VideoKind : std::uint8_t { mp4, webm, mov, gif };

struct VideoFormat {
  Size size;  ///< Width and height must be even, except in a GIF.
  double fps = 30;
  VideoKind kind = VideoKind::mp4;
  bool alpha = false;  ///< MP4 does not support it.
  std::string comment;
};

/// Encodes a video file, with colour tags so that players show it correctly.
class VideoWriter {
 public:
  /// The file must outlive the writer; the caller commits it.
  static Result<VideoWriter> open(const StagedFile& file, const VideoFormat& format,
                                  std::optional<SoundReader> sound);
  /// Opens a video to be joined from silent parts, which `open` wrote in the same format. Their
  /// frames are copied without re-encoding, and the sound is encoded whole. It cannot be a GIF.
  static Result<VideoWriter> open_joined(const StagedFile& file, const VideoFormat& format,
                                         std::optional<SoundReader> sound,
                                         const std::filesystem::path& first_part);
  /// Writes straight to the path, so that a recording that is killed can be read up to its last
  /// second. `sound_rate` is that of `write_sound`, or 0 for no sound.
  static Result<VideoWriter> open_live(const std::filesystem::path& path, const VideoFormat& format,
                                       int sound_rate);

  /// Adds a frame, and the sound that goes with it.
  Result<> write(const Image& picture);

  /// Appends a part, after `open_joined`. Fails unless the part has exactly `frames` frames.
  Result<> append(const std::filesystem::path& part, std::size_t frames);

  /// Adds a picture after `open_live`. It shows from the nearest frame until the next picture, or
  /// is dropped if that frame is taken. The first time given here or to `write_sound` is the start.
  Result<> write_at(const Image& picture, double time_s);
  /// Adds sound after `open_live`. `time_s` is that of the first sample. Gaps become silence.
  Result<> write_sound(std::span<const float> mono, double time_s);

  Result<> finish();

 private:
  struct State;
  explicit VideoWriter(Pimpl<State> state) : state_(std::move(state)) {}

  Pimpl<State> state_;
};

}  // namespace baolero
