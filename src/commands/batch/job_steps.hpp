#pragma once

#include "baolero/batch/events.hpp"
#include "entries.hpp"
#include "runner.hpp"

namespace baolero {

/// Takes one job through its steps: the lead, which is all of a short job, then any shards, then
/// their join. The records in its folder are its only state, so it goes on from where it was cut
/// off.
class JobSteps {
 public:
  /// With no `shard_s` it is made whole.
  JobSteps(std::size_t index, const BatchEntry& entry, const std::filesystem::path& state,
           std::filesystem::path program, std::optional<double> shard_s);

  bool finished() const;
  /// If the job has default names, and the files of those names are what it wrote last time, it
  /// will replace them. Call this before `forget`.
  void recognise_outputs();
  /// Drops all that is known of it.
  void forget() const;
  /// The tasks to run next, side by side. There are none once it is made.
  Result<std::vector<Task>> next();
  /// Of a job that is made: what it printed, and its warnings.
  std::string printed() const;
  std::vector<std::string> warnings() const;

  bool is_shard(const Task& task) const { return task.stem.parent_path() == pieces(); }

 private:
  enum class Stage : std::uint8_t { fresh, leading, drawing, joining };

  std::filesystem::path pieces() const { return folder_ / "pieces"; }
  Task task(const std::string& step) const;
  Result<std::vector<Task>> draw_or_finish();
  Result<std::vector<Task>> finish(const Task& last) const;

  std::size_t index_;
  const BatchEntry* entry_;
  std::filesystem::path folder_;
  std::filesystem::path program_;
  std::optional<double> shard_s_;
  bool overwrites_ = false;
  Stage stage_ = Stage::fresh;
};

}  // namespace baolero
