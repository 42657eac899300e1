#pragma once

#include <filesystem>
#include <functional>
#include <optional>
#include <span>
#include <vector>

#include "baolero/core/monitor.hpp"
#include "baolero/jobs/command.hpp"

/// Many commands from one file, each in a process of its own. docs/reference/batch.md describes it.
namespace baolero {

/// What a batch must know of a command before it runs.
struct CommandFacts {
  JobFiles files;
  bool shardable = false;
  bool cached = false;  ///< The command names its own cache folder.
};

struct BatchJob {
  std::filesystem::path file;
  std::filesystem::path state;  ///< The state folder. Empty means NAME.batch beside the file.
  int at_once = 0;  ///< Parallel jobs. 0 picks a number for this computer or the cluster.
  int retries = 2;
  bool force = false;  ///< Runs finished jobs again.
  bool slurm = false;
  std::vector<std::string> sbatch;  ///< Extra arguments for sbatch.
  std::optional<double> shard_s;    ///< If unset: 30 on Slurm, and no sharding locally.
  std::filesystem::path program;    ///< The executable that runs commands. Empty means this one.
  /// Reads a command's arguments, and fails on bad usage.
  std::function<Result<CommandFacts>(std::span<const std::string>)> examine;
  /// Receives each command's whole standard output.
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
  std::size_t left = 0;     ///< Not finished, because the batch was interrupted.
  std::size_t retries = 0;
  std::vector<BatchFailure> failures;  ///< In the file's order.
};

Flags flags_of(BatchJob& job);
Result<> check(const BatchJob& job);
/// Fails only if the batch as a whole cannot go on.
Result<BatchSummary> run(const BatchJob& job, const Monitor& monitor = {});

}  // namespace baolero
