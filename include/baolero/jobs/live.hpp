#pragma once

#include "baolero/jobs/jobs.hpp"

namespace baolero {

/// It runs until its monitor cancels, a key says so, every source has ended, or `show.end_s` has
/// gone by. Each of those finishes the recordings, and is no failure.
struct LiveJob {
  std::vector<std::string> sources{
      "camera"};  ///< docs/reference/live.md says how these are written.
  std::vector<std::string> sinks{"window"};
  ShowOptions show;  ///< Its outputs are more sinks.
  TrackerOptions tracker;
  bool dance = false;  ///< Sound is music to dance to, and not speech.
  std::filesystem::path moves;
  std::uint32_t seed = 0;
  double latency_ms = 0;
  std::filesystem::path settings;
  std::filesystem::path calibration;  ///< Or one in the user's configuration folder.
  bool calibrate = false;             ///< What is remembered is not used.
  std::optional<bool> seated;
  bool loop = false;
  bool show_camera = false;
  bool vrm1_names = false;
  bool vmc_normalised = false;  ///< A VRM sends normalised bones over VMC, and not its raw ones.
  /// Called a hundred times a second for the keys that were pressed since.
  std::function<std::vector<std::string>()> keys;
};

Result<> check(const LiveJob& job);

/// Returns a line that sums the session up.
Result<std::string> run(const LiveJob& job, const Monitor& monitor = {});

}  // namespace baolero
