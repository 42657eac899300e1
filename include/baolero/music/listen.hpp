#pragma once

#include <filesystem>
#include <limits>
#include <span>

#include "baolero/core/monitor.hpp"
#include "baolero/core/result.hpp"
#include "baolero/music/song.hpp"

namespace baolero {

/// The sample rate, in hertz, of the mono sound that all music analysis takes.
inline constexpr int listening_rate = 24000;

struct ListenOptions {
  std::filesystem::path models;  ///< The folder of model files. Empty means the default.
  bool live = false;  ///< Predicts each beat from earlier sound only, as `LiveBeats` does.
  /// Analysis of a file stops at this time.
  double until_s = std::numeric_limits<double>::infinity();
};

/// Finds the beats, bars, sections and mood of a sound file or a video's sound track.
Result<Song> listen(const std::filesystem::path& path, const ListenOptions& options = {},
                    const Monitor& monitor = {});

/// Analyses mono samples at `listening_rate` likewise. Full scale is 1.
Result<Song> listen(std::span<const float> samples, const ListenOptions& options = {},
                    const Monitor& monitor = {});

}  // namespace baolero
