#pragma once

#include "baolero/jobs/jobs.hpp"

namespace baolero {

struct PackJob {
  std::string avatar;   ///< One of our characters, or a file.
  std::string profile;  ///< One of ours, or a file.
  std::filesystem::path bone_map;
  std::vector<std::filesystem::path> outfits;
  std::vector<std::filesystem::path> motions;
  std::optional<float> tolerance_mm;  ///< Or the profile's.
  std::vector<std::filesystem::path> outputs;
  bool json = false;
  IfTaken if_taken = IfTaken::replace;
};

Result<> check(const PackJob& job);
/// Returns the report.
Result<std::string> run(const PackJob& job, const Monitor& monitor = {});

}  // namespace baolero
