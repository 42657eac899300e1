#pragma once

#include <vector>

#include "container.hpp"

namespace baolero::ffmpeg {

/// One of the recordings in a file that was made by joining files end to end, such as a chained
/// Ogg or two MPEG transport streams. Each has its own timestamps, and may have its own codecs.
struct Segment {
  ByteRange bytes;
  /// From its first sound or picture to the end of its last.
  double duration_s = 0;
  bool has_sound = false;
  bool has_pictures = false;

  bool has(AVMediaType type) const { return type == AVMEDIA_TYPE_AUDIO ? has_sound : has_pictures; }
};

/// The segments of the file that `whole` has open, in order. An ordinary file has one. A file in a
/// format that can be joined is read through to find them, but is not decoded.
Result<std::vector<Segment>> find_segments(const std::filesystem::path& path,
                                           const Container& whole);

}  // namespace baolero::ffmpeg
