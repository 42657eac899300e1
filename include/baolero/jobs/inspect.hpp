#pragma once

#include "baolero/jobs/film_options.hpp"

namespace baolero {

struct InspectJob {
  std::string avatar;  ///< An avatar or a motion file.
  std::filesystem::path bone_map;
  bool json = false;
  BackendOptions backends;
};

Flags flags_of(InspectJob& job);
JobFiles list_files(const InspectJob& job);
/// Returns the report.
Result<std::string> run(const InspectJob& job);

}  // namespace baolero
