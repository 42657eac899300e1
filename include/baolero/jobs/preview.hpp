#pragma once

#include <filesystem>
#include <functional>
#include <span>

#include "baolero/capture/track.hpp"
#include "baolero/stage/camera.hpp"

namespace baolero {

/// A film that is ready to be drawn, in any order. Its frames are those that the job would write.
struct Preview {
  double fps = 30;
  std::size_t frames = 0;
  std::filesystem::path sound;  ///< Empty for none.
  double sound_start_s = 0;
  /// The first performer's foot contacts, evenly spaced through the film.
  std::span<const PerSide<bool>> planted;
  const LandmarkTrack* track = nullptr;  ///< Null unless the job is a capture.
  /// Draws a frame. Any thread may call it, but only one at a time.
  std::function<Result<Image>(std::size_t frame, const Orbit& orbit)> draw;
};

/// Receives a preview, which is valid only until this returns.
using PreviewViewer = std::function<Result<>(const Preview&)>;

}  // namespace baolero
