#pragma once

#include <filesystem>
#include <vector>

#include "baolero/core/monitor.hpp"

namespace baolero {

struct JobLine {
  std::size_t number = 0;
  Result<std::vector<std::string>> arguments;
};

/// The lines that are neither blank nor comments. It fails unless one of them is a job.
Result<std::vector<JobLine>> read_job_file(const std::filesystem::path& path,
                                           const Monitor& monitor);

}  // namespace baolero
