#pragma once

#include "baolero/jobs/command.hpp"
#include "baolero/vision/tracker.hpp"

namespace baolero {

struct DoctorJob {
  std::filesystem::path models = default_model_folder();
};

/// The result of checking one part of the installation.
struct Finding {
  std::string part;
  Result<std::string> outcome;
  bool needed = true;  ///< False for an optional part, whose absence is no failure.
};

Flags flags_of(DoctorJob& job);

/// Tries drawing, tracking, beat finding, language and the codecs briefly, and lists the devices.
std::vector<Finding> run(const DoctorJob& job);

/// Formats one line for each finding, with a hint under each failure.
std::string describe_findings(std::span<const Finding> findings);

}  // namespace baolero
