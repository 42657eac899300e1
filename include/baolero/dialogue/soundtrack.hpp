#pragma once

#include <filesystem>
#include <limits>
#include <memory>
#include <vector>

#include "baolero/core/monitor.hpp"

namespace baolero {

/// The path of a sound file. A temporary file is deleted when its last pointer is destroyed.
using SoundFile = std::shared_ptr<const std::filesystem::path>;

/// Writes the bytes to a temporary sound file.
Result<SoundFile> keep_sound(const std::string& bytes);

/// A sound file placed on a sound track. Times are on the track's clock.
struct SoundCue {
  static constexpr float max_volume = 16;

  SoundFile file;
  double start_s = 0;
  float volume = 1;
  double end_s = std::numeric_limits<double>::infinity();  ///< Cuts the sound short.
  float fade_in_s = 0, fade_out_s = 0;                     ///< The fade-out ends at `end_s`.
  bool loop = false;
  /// Ducks all other sound while this plays. It needs a finite `end_s`.
  bool speech = false;
};

/// Makes a cue that plays a file once. Fails unless the file has sound that can be read.
Result<SoundCue> cue_sound(const std::filesystem::path& path, double start_s = 0, float volume = 1);

/// Mixes the track from `from_s` to `to_s` into a temporary WAV file. It never clips, and keeps a
/// file open only while it plays.
Result<SoundFile> mix_sounds(std::vector<SoundCue> cues, double from_s, double to_s,
                             const Monitor& monitor = {});

}  // namespace baolero
