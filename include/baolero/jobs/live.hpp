#pragma once

#include "baolero/jobs/film_options.hpp"
#include "baolero/vision/tracker.hpp"

namespace baolero {

/// A live session. It runs until it is cancelled, the user quits, every source has ended or
/// `film.end_s` has passed. In each case it finishes its recordings and succeeds.
struct LiveJob {
  std::vector<std::string> sources{"camera"};  ///< See docs/reference/live.md.
  std::vector<std::string> sinks;
  FilmOptions film;  ///< Its outputs are recorded, in addition to `sinks`.
  TrackerOptions tracker;
  bool dance = false;  ///< Treats sound as music to dance to, instead of speech.
  std::filesystem::path moves;
  std::uint32_t seed = 0;
  double latency_ms = 0;
  std::filesystem::path settings;
  std::filesystem::path calibration;  ///< Empty means one in the user's configuration folder.
  bool calibrate = false;             ///< Ignores the saved calibration, and measures again.
  std::optional<bool> seated;
  bool loop = false;
  bool show_camera = false;
  bool vrm1_names = false;
  bool vmc_normalised = false;  ///< A VRM sends normalised bones over VMC, and not its raw ones.
  /// Polled 100 times a second for new key presses.
  std::function<std::vector<std::string>()> keys;
};

Flags flags_of(LiveJob& job);
void fill_in(LiveJob& job);
Result<> check(const LiveJob& job);
JobFiles list_files(const LiveJob& job);
/// Returns a one-line summary of the session.
Result<std::string> run(const LiveJob& job, const Monitor& monitor = {});

}  // namespace baolero
