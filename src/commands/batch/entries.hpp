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
  bool repeated = false;  ///< An earlier line is the same, and has made all that this one would.
  std::vector<std::size_t> needs;  ///< The entries that make its inputs.
  /// This many entries from the start of the file must be over before it begins. They include all
  /// that read what it writes, and all that write into a folder that it reads.
  std::size_t after = 0;
};

/// Orders the lines so that running them side by side gives the result of running them in turn.
std::vector<BatchEntry> relate_entries(const std::vector<JobLine>& lines, const BatchJob& job);

}  // namespace baolero
