#pragma once

#include "baolero/jobs/command.hpp"
#include "baolero/vision/tracker.hpp"

namespace baolero {

/// Cuts clips into moves. Each is stored whole or not at all, and a failure keeps earlier ones.
struct LearnJob {
  std::vector<std::filesystem::path> clips;  ///< Videos or motion files.
  std::filesystem::path moves;
  TrackerOptions tracker;
  std::string clip;  ///< The clip to read from a motion file that has several.
  std::filesystem::path motion_map;
};

Flags flags_of(LearnJob& job);
Result<> check(const LearnJob& job);
JobFiles list_files(const LearnJob& job);
/// Returns how many moves each clip gave.
Result<std::string> run(const LearnJob& job, const Monitor& monitor = {});

}  // namespace baolero
