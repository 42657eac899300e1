#pragma once

#include <memory>

#include "baolero/batch/batch.hpp"

namespace baolero {

/// One run of the program: a whole job, or a step of one that is made in shards.
struct Task {
  std::size_t entry = 0;
  std::filesystem::path stem;  ///< Of its files.
  std::vector<std::string> words;
  int tries = 0;

  std::filesystem::path events() const { return stem.string() + ".events"; }
  std::filesystem::path output() const { return stem.string() + ".out"; }
  std::filesystem::path errors() const { return stem.string() + ".err"; }
};

struct EndedTask {
  Task task;
  Error death;  ///< The cause, if its events turn out to have no end.
};

/// Where tasks run.
class Runner {
 public:
  Runner() = default;
  Runner(const Runner&) = delete;
  Runner& operator=(const Runner&) = delete;
  /// Stops whatever is under way.
  virtual ~Runner() = default;

  /// How many more it would take now.
  virtual std::size_t room() const = 0;
  virtual void add(Task task) = 0;
  /// Starts what was added, waits a moment, and returns what has ended.
  virtual Result<std::vector<EndedTask>> poll() = 0;
};

std::unique_ptr<Runner> open_local_runner(int at_once);
/// `state` is a folder that every node sees.
Result<std::unique_ptr<Runner>> open_slurm_runner(const BatchJob& job,
                                                  const std::filesystem::path& state,
                                                  const Monitor& monitor);

}  // namespace baolero
