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

void for_each_piece(const ClipClues& clip, std::size_t piece_frames, const Monitor& monitor,
                    const std::function<void(Run frames)>& work) {
  const std::size_t pieces = (clip.frames() + piece_frames - 1) / piece_frames;
  const std::size_t at_once = std::size_t{2} * usable_cores();
  Workers workers;
  for (std::size_t first = 0; first < pieces; first += at_once) {
    monitor.throw_if_cancelled();
    workers.for_each(std::min(at_once, pieces - first), [&](std::size_t i) {
      const std::size_t begin = (first + i) * piece_frames;
      work({begin, std::min(begin + piece_frames, clip.frames())});
    });
  }
}

void lift_dancer(const ClipClues& clip, std::span<const FilmingCamera> cameras, DancerClues& dancer,
                 const Monitor& monitor) {
  constexpr std::size_t batch = 64;
  constexpr float surely_not = -8;
  constexpr float scale_blur_s = 0.1f;
  const auto views = centre_views(clip, dancer, cameras);
  dancer.lifted.resize(views.size());
  for_each_piece(clip, batch, monitor, [&](Run frames) {
    std::ranges::copy(lift(views, frames, dancer.lengths), &dancer.lifted[frames.begin]);
  });
  // A dancer who is lost in a jump comes down, and does not hang there.
  float grounded_m = human_proportions().rest[Bone::hips].y;
  for (std::size_t t = 0; t < views.size(); ++t) {
    Lifted& lifted = dancer.lifted[t];
    if (!views[t].found)
      std::tie(lifted.flying, lifted.hips_height_m) = std::pair(surely_not, grounded_m);
    if (lifted.flying < 0) grounded_m = lifted.hips_height_m;
  }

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
