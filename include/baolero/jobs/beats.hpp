#pragma once

#include "baolero/jobs/command.hpp"
#include "baolero/music/listen.hpp"

namespace baolero {

struct BeatsJob {
  std::vector<std::filesystem::path> songs;
  std::filesystem::path out_dir;  ///< Gets a file for each song. Empty for a report.
  bool json = false;
  ListenOptions listening;
  IfTaken if_taken = IfTaken::rename;
};

Flags flags_of(BeatsJob& job);
Result<> check(const BeatsJob& job);
JobFiles list_files(const BeatsJob& job);
/// Returns the report, which is empty if it went into files.
Result<std::string> run(const BeatsJob& job, const Monitor& monitor = {});

}  // namespace baolero
