#pragma once

#include <future>

#include "baolero/jobs/jobs.hpp"
#include "baolero/media/background.hpp"
#include "baolero/render/renderer.hpp"
#include "comparison.hpp"
#include "outputs.hpp"

namespace baolero {

/// What goes into the pictures and sound of a job.
struct Film {
  Size size;
  Size avatar_size = size;
  int sheet = 0;
  std::filesystem::path sound;  ///< Empty for none.
  double sound_start_s = 0;
  std::optional<Comparison> comparison;
  Backdrop backdrop;
  /// Changes the backdrop over time, if it is set.
  std::function<Backdrop(Backdrop, double time_s)> light;
  std::vector<Shot> shots{Shot{}};
  std::vector<Camera> cameras;  ///< One for each frame, in place of the shots.
  Orbit orbit;
  /// Draws on each picture, if it is set.
  std::function<void(Image&, double time_s)> overlay;
  std::optional<Background> background;
  Sharding sharding;
  /// Gets the film in place of any output, if it is set. The next two are for it alone.
  PreviewViewer viewer;
  std::vector<PerSide<bool>> planted;
  const LandmarkTrack* track = nullptr;
  /// Set by `start_renderers`.
  std::future<Result<std::vector<Renderer>>> renderers;

  VideoFormat video_format(VideoKind kind, double fps, const std::string& credit) const;
  Backdrop backdrop_at(double time_s) const { return light ? light(backdrop, time_s) : backdrop; }
  Result<Image> over_background(Image picture, double time_s);
  /// Adds the background, the comparison and the overlay to what a renderer drew.
  Result<Image> finish(Image drawn, double time_s);
  void note_feet(const Performance& lead);
};

/// Starts the renderers on another thread, if any output needs them, so that their shaders compile
/// while the caller makes the performance.
void start_renderers(Film& film, const Outputs& outputs,
                     const std::shared_ptr<const Avatar>& avatar, RendererKind kind);

/// Says so if a renderer has had to give up the GPU.
void warn_of_gpu_failure(const Monitor& monitor);

/// Whether the film's sound will be heard.
bool needs_sound(const Film& film, const Outputs& outputs);

/// How many frames are worth drawing at once: none if no output has pictures.
int count_lanes(const Film& film, const Outputs& outputs);

/// Whatever draws the frames of a film.
struct Reel {
  double fps = 30;
  std::size_t frames = 0;
  std::string credit;
  std::size_t lanes = 1;
  /// Starts a frame in a lane that is free. Frames come in order, and some may be skipped.
  std::function<std::future<Result<Image>>(std::size_t lane, std::size_t frame)> start;
};

/// Draws the frames that the outputs need, while another thread encodes them. The lead of a film
/// that it splits drops the outputs.
Result<> shoot(Film& film, Outputs& outputs, const Reel& reel, const Monitor& monitor);
Result<> shoot(Film& film, Outputs& outputs, const Avatar& avatar, const Take& take,
               const Monitor& monitor);

}  // namespace baolero
