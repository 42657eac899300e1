#pragma once

#include "baolero/dance/dance_film.hpp"

namespace baolero::dancing {

/// A long motion that is made a window at a time, of which only the last two are kept. Windows
/// overlap, and one fades into the next, so small differences between them never show.
class WindowedMotion {
 public:
  /// Returns the frames of a run, or at least the first of them.
  using Maker = std::function<Performance(Run frames)>;

  WindowedMotion(double fps, std::size_t frames, std::size_t window_frames, Maker make);

  std::size_t frames() const { return frames_; }
  PerformanceFrame at(std::size_t frame);
  Performance whole();

 private:
  const PerformanceFrame& in_window(std::size_t window, std::size_t frame);

  double fps_;
  std::size_t frames_, window_frames_, overlap_;
  Maker make_;
  std::array<std::pair<std::size_t, Performance>, 2> kept_;  ///< By the parity of their numbers.
};

/// What the parts of one film are made from. Their functions share it.
struct DanceMaterial {
  Song song;
  std::vector<Move> moves;
  DanceFilmOptions options;
  Monitor monitor;
};

/// One dancer's part, over the time that a film shows.
struct ShownPart {
  std::shared_ptr<const DanceMaterial> material;
  std::shared_ptr<const GroupDance> dance;
  std::shared_ptr<const Avatar> avatar;
  int index = 0, count = 1;  ///< As `GroupDance::part` takes them.
  bool mirrored = false;

  /// The frames of the song that are shown, at the rate of the motion.
  Run shown() const;
  /// Some of those, counted from the first that is shown.
  Performance stretch(Run frames) const;
  /// The motion as it was choreographed.
  Performance motion() const;
  /// The motion with breath in it, fitted to the avatar, at a frame rate.
  WindowedMotion fitted(double fps) const;
};

}  // namespace baolero::dancing
