#include "baolero/batch/batch.hpp"

#include <algorithm>
#include <deque>
#include <format>

#include "baolero/core/limits.hpp"
#include "baolero/platform/folder_lock.hpp"
#include "baolero/platform/paths.hpp"
#include "job_steps.hpp"

namespace baolero {
namespace {

constexpr double slurm_shard_s = 30;

/// Hands tasks to a runner as their jobs become ready, and tallies what comes of them.
class Scheduler {
 public:
  Scheduler(const BatchJob& job, std::vector<BatchEntry> entries,
            const std::filesystem::path& state, const Monitor& monitor)
      : job_(&job), entries_(std::move(entries)), monitor_(&monitor) {
    const auto program = job.program.empty() ? program_path() : job.program;
    const auto shard_s = job.slurm ? job.shard_s.value_or(slurm_shard_s) : job.shard_s;
    for (std::size_t i = 0; const BatchEntry& entry : entries_) {
      states_.emplace_back(JobSteps(i, entry, state, program, shard_s));
      states_[i].awaited = entry.needs.size() + (entry.after > 0 ? 1 : 0);
      for (const std::size_t other : entry.needs) states_[other].waiting.push_back(i);
      if (entry.after > 0) states_[entry.after - 1].behind.push_back(i);
      if (states_[i].awaited == 0) ready_.push_back(i);
      ++i;
    }
  }

  Result<BatchSummary> run_on(Runner& runner) {
    while (over_ < entries_.size() && !monitor_->cancelled()) {
      fill(runner);
      monitor_->progress("Jobs", over_ + partly_, entries_.size());
      const auto ended = runner.poll();
      if (!ended) return std::unexpected(ended.error());
      for (const EndedTask& task : *ended) settle(task);
    }
    summary_.left = entries_.size() - over_;
    std::ranges::sort(summary_.failures, {}, &BatchFailure::line);
    return summary_;
  }

 private:
  struct JobState {
    JobSteps steps;
    std::size_t awaited = 0;           ///< Earlier jobs that are not over.
    std::vector<std::size_t> waiting;  ///< Later jobs that await this one.
    std::vector<std::size_t> behind;   ///< Later jobs that await this one and all before it.
    std::size_t tasks = 0;             ///< Of its present step.
    std::size_t unsettled = 0;
    double share = 0;
    bool failed = false;
    bool over = false;
  };

  /// Jobs that are begun go before new ones, so that few have pieces on the disk at once.
  void fill(Runner& runner) {
    while (runner.room() > 0 && !monitor_->cancelled() && !(tasks_.empty() && ready_.empty())) {
      if (tasks_.empty()) {
        begin(ready_.front());
        ready_.pop_front();
        continue;
      }
      Task task = std::move(tasks_.front());
      tasks_.pop_front();
      if (states_[task.entry].failed) continue;
      read_record(task.events()).remove_drafts();
      std::error_code error;
      std::filesystem::remove(task.events(), error);
      ++task.tries;
      runner.add(std::move(task));
    }
  }

  Result<> check_sources(const BatchEntry& entry) const {
    if (!entry.facts) return std::unexpected(entry.facts.error());
    for (const std::size_t other : entry.needs)
      if (states_[other].failed)
        return fail(
            std::format("it needs the output of line {}, which failed.", entries_[other].line),
            "Mend that line first.");
    return {};
  }

  void begin(std::size_t index) {
    const BatchEntry& entry = entries_[index];
    JobSteps& steps = states_[index].steps;
    if (const Result<> usable = check_sources(entry); !usable) {
      give_up(index, usable.error());
    } else if (entry.repeated || (!job_->force && steps.finished())) {
      if (!entry.repeated) job_->print(steps.printed());
      ++summary_.skipped;
      close(index);
    } else {
      steps.recognise_outputs();
      if (job_->force) steps.forget();
      advance(index);
    }
  }

  void advance(std::size_t index) {
    JobState& state = states_[index];
    const auto tasks = state.steps.next();
    if (!tasks) {
      give_up(index, tasks.error());
      return;
    }
    state.unsettled = state.tasks = tasks->size();
    tasks_.insert(tasks_.end(), tasks->begin(), tasks->end());
    if (!tasks->empty()) return;
    for (const std::string& warning : state.steps.warnings())
      monitor_->warn(std::format("line {}: {}", entries_[index].line, warning));
    job_->print(state.steps.printed());
    ++summary_.done;
    close(index);
  }

  void settle(const EndedTask& ended) {
    const Task& task = ended.task;
    JobState& state = states_[task.entry];
    const RunRecord record = read_record(task.events());
    record.remove_drafts();
    if (state.failed) return;
    const bool shard = state.steps.is_shard(task);
    if (record.succeeded()) {
      if (shard) {
        state.share += 1. / state.tasks;
        partly_ += 1. / state.tasks;
      }
      if (--state.unsettled == 0) advance(task.entry);
      return;
    }
    Error cause = record.ended && !record.interrupted ? record.outcome.error() : ended.death;
    if (record.interrupted) cause.message = "it was stopped from outside.";
    if (shard)
      cause.message = std::format("shard {}: {}", task.stem.filename().string(), cause.message);
    // The lead has read all that a shard reads, so a shard's failure is its machine's.
    if (task.tries > job_->retries || (record.ended && !record.interrupted && !shard)) {
      give_up(task.entry, std::move(cause));
      return;
    }
    monitor_->warn(
        std::format("line {}: {} It is tried again.", entries_[task.entry].line, cause.message));
    ++summary_.retries;
    tasks_.push_front(task);
  }

  void give_up(std::size_t index, Error cause) {
    const BatchEntry& entry = entries_[index];
    states_[index].failed = true;
    summary_.failures.emplace_back(entry.line, shell_line(entry.arguments), std::move(cause));
    close(index);
  }

  void close(std::size_t index) {
    ++over_;
    partly_ -= states_[index].share;
    states_[index].over = true;
    release(states_[index].waiting);
    for (; all_over_ < states_.size() && states_[all_over_].over; ++all_over_)
      release(states_[all_over_].behind);
  }

  void release(std::span<const std::size_t> jobs) {
    for (const std::size_t later : jobs)
      if (--states_[later].awaited == 0) ready_.push_back(later);
  }

  const BatchJob* job_;
  std::vector<BatchEntry> entries_;
  const Monitor* monitor_;
  std::vector<JobState> states_;
  std::deque<std::size_t> ready_;
  std::deque<Task> tasks_;
  std::size_t over_ = 0;
  std::size_t all_over_ = 0;  ///< This many jobs from the start of the file are over.
  double partly_ = 0;         ///< The sum of the shares of jobs that are not over.
  BatchSummary summary_;
};

}  // namespace

Flags flags_of(BatchJob& job) {
  return {
      {"file", "", &job.file, R"(A line for each: {"args": ["dance", "a.mp3", "-o", "a.mp4"]})"},
      {"-j,--jobs", "N", &job.at_once,
       "How many run at once (default: half the cores, at least 2)"},
      {"--slurm", "", &job.slurm, "Run them on a Slurm cluster that shares this folder"},
      {"--sbatch", "ARGUMENT", &job.sbatch,
       "For sbatch, as in --sbatch=--partition=big; repeat it for more"},
      {"--shard-seconds", "S", &job.shard_s,
       "Split longer films into shards (default: 30 on Slurm, and never here)"},
      {"--retries",
       "N",
       &job.retries,
       "More tries for a shard that fails, or a job that is killed",
       {.shows_default = true}},
      {"--force", "", &job.force, "Make again what is finished"},
      {"--state", "DIR", &job.state,
       "Where it keeps its records (default: NAME.batch beside the file)"}};
}

Result<> check(const BatchJob& job) {
  if (job.at_once < 0 || job.at_once > limits::max_batch_at_once)
    return fail(std::format("--jobs {} is out of range.", job.at_once),
                std::format("It may be from 1 to {}.", limits::max_batch_at_once));
  if (job.retries < 0 || job.retries > limits::max_batch_retries)
    return fail(std::format("--retries {} is out of range.", job.retries),
                std::format("It may be from 0 to {}.", limits::max_batch_retries));
  if (!(job.shard_s.value_or(1) > 0))
    return fail("--shard-seconds is out of range.", "Give more than 0.");
  if (!job.slurm && !job.sbatch.empty()) return fail("--sbatch is for Slurm.", "Add --slurm.");
  return {};
}

Result<BatchSummary> run(const BatchJob& job, const Monitor& monitor) {
  const auto lines = check(job).and_then([&] { return read_job_file(job.file, monitor); });
  if (!lines) return std::unexpected(lines.error());
  const std::filesystem::path state =
      real_path(job.state.empty() ? auto(job.file).replace_extension(".batch") : job.state);
  const auto lock = FolderLock::take(state, "batch", "--state");
  if (!lock) return std::unexpected(lock.error());
  const auto runner =
      job.slurm ? open_slurm_runner(job, state, monitor) : open_local_runner(job.at_once);
  if (!runner) return std::unexpected(runner.error());
  return Scheduler(job, relate_entries(*lines, job), state, monitor).run_on(**runner);
}

}  // namespace baolero
