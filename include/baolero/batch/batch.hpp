#pragma once

#include <filesystem>
#include <functional>
#include <optional>
#include <span>
#include <vector>

#include "baolero/core/monitor.hpp"
#include "baolero/jobs/job_files.hpp"

/// Many commands from one file, each in a process of its own. docs/reference/batch.md describes it.
namespace baolero {

/// What a batch must know of a command before it runs.
struct CommandFacts {
  JobFiles files;
  bool shardable = false;
  bool cached = false;  ///< It names a cache of its own.
};

struct BatchJob {
  std::filesystem::path file;
  std::filesystem::path state;  ///< Or NAME.batch beside the file.
  int at_once = 0;              ///< Or what suits this computer or a cluster.
  int retries = 2;
  bool force = false;  ///< What is finished is made again.
  bool slurm = false;
  std::vector<std::string> sbatch;  ///< More arguments for it.
  std::optional<double> shard_s;    ///< Or 30 on Slurm, and no shards here.
  std::filesystem::path program;    ///< That runs each command. Or this one.
  /// Reads a command's arguments, and fails on bad usage.
  std::function<Result<CommandFacts>(std::span<const std::string>)> examine;
  /// Gets what each command printed, whole.
  std::function<void(std::string_view)> print = [](std::string_view) {};
};

struct BatchFailure {
  std::size_t line = 0;
  std::string command;  ///< Empty if the line could not be read.
  Error error;
};

struct BatchSummary {
  std::size_t done = 0;
  std::size_t skipped = 0;  ///< Finished before and unchanged, or the same as an earlier line.
  std::size_t left = 0;     ///< By an interruption.
  std::size_t retries = 0;
  std::vector<BatchFailure> failures;  ///< In the file's order.
};

Result<> check(const BatchJob& job);
/// Fails only if the batch as a whole cannot go on.
Result<BatchSummary> run(const BatchJob& job, const Monitor& monitor = {});

}  // namespace baolero
