#pragma once

#include <filesystem>
#include <optional>
#include <string>

#include "baolero/core/image.hpp"
#include "baolero/core/pimpl.hpp"
#include "baolero/core/result.hpp"

namespace baolero {

struct VideoInfo {
  std::filesystem::path path;
  Size size;              ///< The size of the frame on which the video was opened.
  double duration_s = 0;  ///< The duration that the file declares, or 0 if it has none.
  bool has_sound = false;
};

/// Whether a codec can be decoded, given FFmpeg's name for it.
bool can_decode(const std::string& codec);

/// Steps through a video's frames. Times are in seconds from its first picture.
class VideoReader {
 public:
  /// Whether a still image is accepted as a video.
  enum class Stills : std::uint8_t { refuse, accept };

  /// Opens the video on the frame that is showing at `start_s`.
  static Result<VideoReader> open(const std::filesystem::path& path, double start_s = 0,
                                  Stills stills = Stills::refuse);

  const VideoInfo& info() const;

  /// The current frame shows from `time_s` until `until_s`.
  double time_s() const;
  double until_s() const;
  /// The current frame's size as a player shows it: upright, with square pixels. It may change
  /// from one frame to the next.
  Size size() const;
  /// The current frame in sRGB, upright, and stretched to any size. HDR is tone-mapped.
  Result<Image> picture(Size size);
  /// Like `picture`, but keeps the aspect ratio, and pads the rest with black.
  Result<Image> letterboxed(Size frame);

  /// Moves on one frame. At the end it returns false and stays on the last.
  bool next();
  /// Moves on to the frame that is showing at a time, or to the last.
  void skip_to(double time_s);

  /// A warning for the user, if what has been read so far was damaged or ended early.
  std::optional<std::string> damage() const;

 private:
  struct State;
  explicit VideoReader(Pimpl<State> state) : state_(std::move(state)) {}

  Pimpl<State> state_;
};

}  // namespace baolero
