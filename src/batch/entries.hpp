#pragma once

#include "baolero/batch/batch.hpp"
#include "job_file.hpp"

namespace baolero {

/// A line of a batch, and how it stands to the lines before it.
struct BatchEntry {
  std::size_t line = 0;
  std::vector<std::string> arguments;
  Result<CommandFacts> facts;  ///< Or why it cannot run.
  std::string key;             ///< The same for the same command in the same folder.
  bool repeated = false;
  std::vector<std::size_t> needs;    ///< The entries that make its inputs.
  std::vector<std::size_t> follows;  ///< Those that add to a folder which it names.
};

std::vector<BatchEntry> relate_entries(const std::vector<JobLine>& lines, const BatchJob& job);

}  // namespace baolero
