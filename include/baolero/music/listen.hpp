#pragma once

#include <filesystem>
#include <limits>
#include <span>

#include "baolero/core/monitor.hpp"
#include "baolero/core/result.hpp"
#include "baolero/music/song.hpp"

namespace baolero {

/// Samples a second, of the mono sound that is listened to.
inline constexpr int listening_rate = 24000;

struct ListenOptions {
  std::filesystem::path models;  ///< Empty for the folder that set-up filled.
  bool live = false;             ///< Each beat is foretold from the sound before it.
  /// Of a file, no more than this is heard.
  double until_s = std::numeric_limits<double>::infinity();
};

/// Listens to a sound file or a video's sound, a piece at a time.
Result<Song> listen(const std::filesystem::path& path, const ListenOptions& options = {},
                    const Monitor& monitor = {});

/// Listens to mono samples at `listening_rate`, with full scale at 1.
Result<Song> listen(std::span<const float> samples, const ListenOptions& options = {},
                    const Monitor& monitor = {});

}  // namespace baolero
