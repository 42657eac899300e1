#include "replacement.hpp"

#include <format>

#include "baolero/core/limits.hpp"
#include "baolero/footage/stand_in.hpp"

namespace baolero {
namespace {

/// The source's own size, within limits, with the even sides that players need.
Size replacement_size(Size source, bool compare) {
  const int longest_px = compare ? 960 : landscape.width;
  const Size fitted =
      fit_inside(source, {std::min(source.width, longest_px), std::min(source.height, longest_px)});
  const auto even = [](int side) { return std::max(side - side % 2, limits::min_picture_side_px); };
  return {even(fitted.width) * (compare ? 2 : 1), even(fitted.height)};
}

/// The largest size of the source's shape in a pane. Bars that only rounding would leave are
/// filled.
Size footage_size(Size source, Size pane) {
  constexpr int rounding_px = 4;
  const Size fitted = fit_inside(source, pane);
  return pane.width - fitted.width + pane.height - fitted.height <= rounding_px ? pane : fitted;
}

Result<> add_bars(Size pane, Image& picture) {
  Image whole(pane, {0, 0, 0, 255});
  paste(whole, picture, (pane.width - picture.size.width) / 2,
        (pane.height - picture.size.height) / 2);
  picture = std::move(whole);
  return {};
}

}  // namespace

Result<> check_replacement(const CaptureJob& job) {
  if (!job.replace_dancer) return {};
  const FilmOptions& options = job.film;
  for (const auto& [given, flag, kept] : {std::tuple(!options.set.empty(), "--set", "setting"),
                                          {!options.background.empty(), "--background", "setting"},
                                          {options.camera.has_value(), "--camera", "camera"},
                                          {options.framing.has_value(), "--framing", "camera"},
                                          {options.orbit != Orbit(), "--orbit", "camera"}})
    if (given)
      return fail(std::format("{} cannot be used with --replace-dancer, which keeps the video's "
                              "own {}.",
                              flag, kept),
                  "Leave out one of the two.");
  return {};
}

Result<Film> film_replacement(const CaptureJob& job, const Cast& cast,
                              const std::shared_ptr<const VideoTracks>& tracks,
                              const Capture& capture, const Monitor& monitor) {
  const FilmOptions& options = job.film;
  auto footage = CleanFootage::open(job.video, tracks, job.tracker.models, monitor);
  if (!footage) return std::unexpected(footage.error());
  const Size source = tracks->dancers[0].size;
  Film film = film_stand_ins(cast.actors, capture, source, options.fps, options.mirror, monitor);
  set_in_footage(film, std::move(*footage), *tracks, capture, options.mirror);

  film.size = options.size.value_or(replacement_size(source, job.compare));
  const Size pane{film.size.width / (job.compare ? 2 : 1), film.size.height};
  film.scene_size = footage_size(source, pane);
  if (film.scene_size != pane)
    film.touches.emplace_back([pane](SceneFrame& scene, std::size_t) {
      scene.overlays.emplace_back(std::bind_front(add_bars, pane));
    });
  return film;
}

}  // namespace baolero
