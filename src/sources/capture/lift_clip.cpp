#include <cmath>

#include "baolero/core/workers.hpp"
#include "fit.hpp"
#include "steps.hpp"

namespace baolero::capture {
namespace {

std::vector<CentredView> centre_views(const ClipClues& clip, const DancerClues& dancer,
                                      std::span<const FilmingCamera> cameras) {
  const auto steps = find_camera_steps(clip);
  Vec2 drift_m(0);
  int shot = 0;
  return tabulate(clip.frames(), [&](std::size_t t) {
    const Evidence& now = dancer.evidence[t];
    const Lens lens = cameras.empty() ? Lens(clip.size) : Lens(clip.size, cameras[t].focal_px);
    CentredView view = centre_view(now, lens, static_cast<double>(t) / clip.fps);
    const Vec2 moved_px = now.hips_px() - dancer.evidence[t > 0 ? t - 1 : t].hips_px();
    view.drift_m = drift_m += Vec2(1, -1) * (moved_px - steps[t].shift_px) * now.metres_per_px;
    view.shot = shot += clip.background[t].cut ? 1 : 0;
    if (!cameras.empty()) view.up = glm::conjugate(cameras[t].rotation) * y_axis;
    return view;
  });
}

}  // namespace

void lift_dancer(const ClipClues& clip, std::span<const FilmingCamera> cameras, DancerClues& dancer,
                 const Monitor& monitor) {
  constexpr std::size_t batch = 64;
  constexpr float scale_blur_s = 0.1f;
  const auto views = centre_views(clip, dancer, cameras);
  dancer.lifted.resize(views.size());
  Workers().for_each((views.size() + batch - 1) / batch, [&](std::size_t i) {
    if (monitor.cancelled()) return;
    const Run frames{i * batch, std::min((i + 1) * batch, views.size())};
    std::ranges::copy(lift(views, frames, dancer.lengths), &dancer.lifted[frames.begin]);
  });
  monitor.throw_if_cancelled();

  const auto log_scales =
      blur(tabulate(views.size(), [&](std::size_t t) { return dancer.lifted[t].log_scale; }),
           clip.fps, scale_blur_s);
  Observed seen{.seen = dancer.seen};
  for (std::size_t t = 0; t < views.size(); ++t) {
    dancer.evidence[t].metres_per_px *= std::exp(log_scales[t]);
    seen.add_frame(dancer.lifted[t].points, dancer.evidence[t], views[t].to_camera);
  }
  dancer.lengths = measure_body(seen);
}

}  // namespace baolero::capture
