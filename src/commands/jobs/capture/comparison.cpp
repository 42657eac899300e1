#include "comparison.hpp"

#include <algorithm>
#include <cmath>

#include "baolero/capture/overlay.hpp"

namespace baolero {

Size Comparison::default_size(Size source) {
  if (source.aspect() < 0.8f) return {1080, 960};
  return source.aspect() < 1.3f ? Size{1280, 640} : Size{1600, 540};
}

Size Comparison::avatar_size(Size source, Size picture) {
  const Size shown = fit_inside(source, {picture.width * 3 / 5, picture.height});
  return {picture.width - shown.width, picture.height};
}

Result<> Comparison::set_beside(double time_s, Image& avatar) {
  const Size pane{size_.width - avatar.size.width, size_.height};
  const LandmarkTrack& track = tracks_->dancers[0];
  video_.skip_to(track.start_s + time_s);
  // The landmarks lie on a canvas that is as wide as the video's widest frame. Only this frame's
  // part of it is shown.
  const Size shown = fit_inside(video_.size(), pane);
  const auto canvas_width = static_cast<int>(std::lround(shown.height * track.size.aspect()));
  const Size canvas{std::max(canvas_width, shown.width), shown.height};
  return video_.letterboxed(canvas).transform([&](Image marked) {
    draw_landmarks(marked, tracks_->dancers, video_.time_s());
    Image source(shown);
    for (int y = 0; y < shown.height; ++y)
      std::copy_n(&marked.at((canvas.width - shown.width) / 2, y), shown.width, &source.at(0, y));
    Image picture(size_, {24, 28, 30, 255});
    paste(picture, source, (pane.width - source.size.width) / 2,
          (pane.height - source.size.height) / 2);
    paste(picture, avatar, pane.width, 0);
    avatar = std::move(picture);
  });
}

}  // namespace baolero
