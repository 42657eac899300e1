#pragma once

#include "baolero/jobs/jobs.hpp"

namespace baolero {

struct DoctorJob {
  std::filesystem::path models = default_model_folder();
};

/// What came of trying one part of the installation.
struct Finding {
  std::string part;
  Result<std::string> outcome;
  bool needed = true;  ///< Or only some commands want it, and a computer may well lack it.
};

/// Draws, tracks, listens, reads, encodes and decodes a little of each, and lists the devices.
std::vector<Finding> run(const DoctorJob& job);

/// A line for each, and under one that failed its way out.
std::string describe_findings(std::span<const Finding> findings);

}  // namespace baolero
