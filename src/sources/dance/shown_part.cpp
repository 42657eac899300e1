#include "shown_part.hpp"

#include "baolero/animate/liven.hpp"

namespace baolero::dancing {
namespace {

/// Frames of motion in a window. It takes about a third of a second to make, and 7 MB to keep.
constexpr std::size_t motion_window_frames = 7200;
/// Fitting looks both ways, to plant the feet, so a window is fitted with this much on either side.
constexpr double fitting_reach_s = 5;

}  // namespace

WindowedMotion::WindowedMotion(double fps, std::size_t frames, std::size_t window_frames,
                               Maker make)
    : fps_(fps),
      frames_(frames),
      window_frames_(window_frames),
      overlap_(static_cast<std::size_t>(fps)),
      make_(std::move(make)) {}

const PerformanceFrame& WindowedMotion::in_window(std::size_t window, std::size_t frame) {
  auto& [number, motion] = kept_[window % 2];
  const std::size_t begin = window * window_frames_;
  if (number != window || motion.frames.empty()) {
    motion = make_({begin, std::min(begin + window_frames_ + overlap_, frames_)});
    number = window;
  }
  return motion.frames[std::min(frame - begin, motion.frames.size() - 1)];
}

PerformanceFrame WindowedMotion::at(std::size_t frame) {
  const std::size_t window = frame / window_frames_;
  const std::size_t into = frame % window_frames_;
  if (window == 0 || into >= overlap_) return in_window(window, frame);
  return blend(in_window(window - 1, frame), in_window(window, frame), ramp(0, overlap_, into));
}

Performance WindowedMotion::whole() {
  return {static_cast<float>(fps_), tabulate(frames_, [&](std::size_t t) { return at(t); })};
}

Run ShownPart::shown() const {
  const DanceFilmOptions& options = material->options;
  const double all = std::max(std::round(material->song.duration_s * options.dance.fps), 1.);
  const double begin = std::clamp(std::round(options.start_s * options.dance.fps), 0., all - 1);
  const double end = std::clamp(std::round(options.end_s * options.dance.fps), begin + 1, all);
  return {static_cast<std::size_t>(begin), static_cast<std::size_t>(end)};
}

Performance ShownPart::stretch(Run frames) const {
  material->monitor.throw_if_cancelled();
  const Run all = shown();
  Performance part = dance->part(
      *avatar, index, count, {all.begin + frames.begin, std::min(all.begin + frames.end, all.end)});
  material->monitor.throw_if_cancelled();
  return mirrored ? mirror(std::move(part)) : part;
}

Performance ShownPart::motion() const {
  return WindowedMotion(material->options.dance.fps, shown().size(), motion_window_frames,
                        std::bind_front(&ShownPart::stretch, this))
      .whole();
}

WindowedMotion ShownPart::fitted(double fps) const {
  const double motion_fps = material->options.dance.fps;
  const auto fit = [*this, fps, motion_fps](Run frames) {
    const std::size_t lead = std::min<std::size_t>(frames.begin, fitting_reach_s * fps);
    const double start_s = (frames.begin - lead) / fps;
    const auto first = static_cast<std::size_t>(start_s * motion_fps);
    Performance part = stretch(
        {first, static_cast<std::size_t>((frames.end / fps + fitting_reach_s) * motion_fps)});
    breathe(part, first);
    part = fit_performance(*avatar, part, fps, start_s - first / motion_fps);
    part.frames.erase(part.frames.begin(),
                      part.frames.begin() + std::min(lead, part.frames.size() - 1));
    return part;
  };
  const std::size_t frames = std::max(1L, std::lround(shown().size() / motion_fps * fps));
  return {fps, frames,
          static_cast<std::size_t>(motion_window_frames * std::min(fps / motion_fps, 1.)), fit};
}

}  // namespace baolero::dancing
