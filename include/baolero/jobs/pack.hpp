#pragma once

#include "baolero/jobs/command.hpp"

namespace baolero {

struct PackJob {
  std::string avatar;   ///< A built-in character's name, or a file.
  std::string profile;  ///< A built-in profile's name, or a file.
  std::filesystem::path bone_map;
  std::vector<std::filesystem::path> outfits;
  std::vector<std::filesystem::path> motions;
  std::optional<float> tolerance_mm;  ///< If unset, the profile's is used.
  std::vector<std::filesystem::path> outputs;
  bool json = false;
  IfTaken if_taken = IfTaken::replace;
  bool overwrite = false;
};

Flags flags_of(PackJob& job);
void fill_in(PackJob& job);
Result<> check(const PackJob& job);
JobFiles list_files(const PackJob& job);
/// Returns the report.
Result<std::string> run(const PackJob& job, const Monitor& monitor = {});

}  // namespace baolero
