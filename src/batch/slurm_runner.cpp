#include <sys/wait.h>

#include <algorithm>
#include <format>
#include <fstream>
#include <map>
#include <sstream>
#include <thread>
#include <utility>

#include "baolero/batch/events.hpp"
#include "baolero/core/paths.hpp"
#include "baolero/core/text.hpp"
#include "baolero/core/whole_file.hpp"
#include "baolero/media/digest.hpp"
#include "runner.hpp"

namespace baolero {
namespace {

using SlurmClock = std::chrono::steady_clock;

/// Under Slurm's defaults for MaxArraySize and MaxJobCount.
constexpr std::size_t array_tasks = 1000;
constexpr std::size_t queued_tasks = 4000;
/// A file that a node has written can take a minute to show on NFS.
constexpr std::chrono::seconds folder_lag{90};
constexpr std::chrono::minutes controller_outage{10};

bool has_left_queue(std::string_view state) {
  return std::ranges::contains(
      std::to_array<std::string_view>({"BOOT_FAIL", "CANCELLED", "COMPLETED", "DEADLINE", "FAILED",
                                       "NODE_FAIL", "OUT_OF_MEMORY", "PREEMPTED", "TIMEOUT"}),
      state);
}

std::string shell_word(const std::filesystem::path& path) {
  return shell_line(std::array{path.string()});
}

class SlurmRunner final : public Runner {
 public:
  SlurmRunner(const BatchJob& job, const std::filesystem::path& state, Monitor monitor)
      : folder_(state / "slurm"),
        name_("baolero-" + md5(state.string()).substr(0, 12)),
        extras_(job.sbatch),
        at_once_(job.at_once > 0 ? job.at_once : queued_tasks),
        monitor_(std::move(monitor)) {}

  // NOLINTNEXTLINE(bugprone-exception-escape): its formats are checked when it is compiled.
  ~SlurmRunner() override {
    if (!queued_.empty()) std::ignore = cancel_all();
  }

  /// A batch that was killed may have left tasks in the queue.
  Result<> open() const {
    std::error_code error;
    std::filesystem::remove_all(folder_, error);
    std::filesystem::create_directories(folder_, error);
    return cancel_all();
  }

  std::size_t room() const override {
    return at_once_ - std::min(at_once_, added_.size() + queued_.size());
  }

  void add(Task task) override { added_.push_back(std::move(task)); }

  Result<std::vector<EndedTask>> poll() override {
    std::this_thread::sleep_for(std::chrono::milliseconds(50));
    const auto now = SlurmClock::now();
    if (now < next_poll_) return {};
    // A long batch asks less often, to spare the controller.
    next_poll_ =
        now + std::clamp<SlurmClock::duration>((now - began_) / 100, std::chrono::milliseconds(500),
                                               std::chrono::seconds(10));
    const Result<> sent = submit();
    const auto listing = call({"squeue", "--me", "--noheader", "--array", "--states=all",
                               "--name=" + name_, "--Format=JobArrayID:40,State:30,exit_code:12"});
    if (listing) {
      const bool was_silent = std::exchange(silent_, false);
      last_answer_ = now;
      if (!sent && !was_silent && !make_way()) return std::unexpected(sent.error());
      return collect(*listing);
    }
    silent_ = true;
    if (now - last_answer_ > controller_outage) return std::unexpected(listing.error());
    monitor_.status(listing.error().message);
    return {};
  }

 private:
  struct Queued {
    Task task;
    std::optional<SlurmClock::time_point> gone_since;
  };

  /// Runs one of Slurm's programs, and returns what it prints.
  Result<std::string> call(std::vector<std::string> words) const {
    const std::string name = words[0];
    words[0] = find_program(name);
    if (words[0].empty())
      return fail(name + " is not on PATH.",
                  "Run this where Slurm takes jobs, or leave out --slurm.");
    const ChildOptions files{.output = folder_ / "call.out", .errors = folder_ / "call.err"};
    auto child = Child::start(std::move(words), files);
    if (!child) return std::unexpected(child.error());
    for (const auto deadline = SlurmClock::now() + std::chrono::minutes(2);
         !child->poll() && SlurmClock::now() < deadline;)
      std::this_thread::sleep_for(std::chrono::milliseconds(5));
    if (child->poll() == 0) return read_whole_file(files.output, 64 << 20).value_or("");
    const std::string said = read_whole_file(files.errors, 1 << 16).value_or("it did not answer");
    return fail(std::format("{} failed: {}", name, printable(trimmed(said), ' ')),
                "Check the cluster with sinfo, and any --sbatch arguments. Then run this again.");
  }

  Result<> cancel_all() const {
    return call({"squeue", "--me", "--noheader", "--name=" + name_, "--format=%F"})
        .and_then([&](const std::string& listing) {
          std::vector<std::string> words{"scancel"};
          std::istringstream ids(listing);
          for (std::string id; ids >> id;)
            if (!std::ranges::contains(words, id)) words.push_back(id);
          return words.size() > 1 ? call(words) : "";
        })
        .transform([](const std::string&) {});
  }

  /// Slurm limits a script's size, so each task's command is in a file of its own.
  Result<std::filesystem::path> write_array(std::span<const Task> tasks) {
    const std::filesystem::path stem = folder_ / std::to_string(arrays_);
    std::ofstream array(stem.string() + ".sh");
    array << std::format("#!/bin/sh\nexec /bin/sh {}-\"$SLURM_ARRAY_TASK_ID\".sh\n",
                         shell_word(stem));
    bool written = array.flush().good();
    for (std::size_t i = 0; const Task& task : tasks) {
      std::ofstream script(std::format("{}-{}.sh", stem.string(), i++));
      script << std::format("exec >{} 2>{}\nexport {}={}\ncd {} && exec {}\n",
                            shell_word(task.output()), shell_word(task.errors()), events_variable,
                            shell_word(task.events()), shell_word(real_path(".")),
                            shell_line(task.words));
      written &= script.flush().good();
    }
    if (written) return stem.string() + ".sh";
    return fail("cannot write in " + folder_.string() + ".", "Make room on its disk.");
  }

  /// After a refusal. A cluster that limits how much each user queues takes the rest later, and one
  /// that allows only small arrays takes those.
  bool make_way() {
    refused_at_ = queued_.size();
    if (!queued_.empty()) return true;
    array_size_ = std::min(added_.size(), array_size_) / 2;
    return array_size_ > 0;
  }

  Result<> submit() {
    if (!queued_.empty() && queued_.size() == refused_at_) return {};
    refused_at_ = 0;
    while (!added_.empty()) {
      const auto tasks = std::span(added_).first(std::min(added_.size(), array_size_));
      const auto answer = write_array(tasks).and_then([&](const std::filesystem::path& script) {
        std::vector<std::string> words{"sbatch"};
        words.insert(words.end(), extras_.begin(), extras_.end());
        words.insert(words.end(),
                     {"--parsable", "--no-requeue", "--job-name=" + name_, "--output=/dev/null",
                      std::format("--array=0-{}", tasks.size() - 1), script.string()});
        return call(std::move(words));
      });

      if (!answer) return std::unexpected(answer.error());
      ++arrays_;
      const std::string id = answer->substr(0, answer->find_first_not_of("0123456789"));
      for (std::size_t i = 0; Task& task : tasks)
        queued_[std::format("{}_{}", id, i++)] = {std::move(task)};
      added_.erase(added_.begin(), added_.begin() + std::ssize(tasks));
    }
    return {};
  }

  std::vector<EndedTask> collect(const std::string& listing) {
    std::map<std::string, std::string> states;
    std::map<std::string, int> exit_status;
    std::istringstream lines(listing);
    for (std::string id; lines >> id;) lines >> states[id] >> exit_status[id];
    std::vector<EndedTask> ended;
    const auto now = SlurmClock::now();
    for (auto at = queued_.begin(); at != queued_.end();) {
      auto& [id, queued] = *at;
      const std::string& state = states[id];
      const bool gone = state.empty() || has_left_queue(state);
      if (gone && !queued.gone_since) queued.gone_since = now;
      // A task that ends with an error has written its cause, but one that was killed has not.
      const bool wrote =
          state == "COMPLETED" || state.empty() ||
          (state == "FAILED" && WIFEXITED(exit_status[id]) && WEXITSTATUS(exit_status[id]) < 128);
      const auto patience = wrote ? folder_lag : std::chrono::seconds(1);
      if (!gone || (now - queued.gone_since.value_or(now) < patience &&
                    !read_record(queued.task.events()).ended)) {
        ++at;
        continue;
      }
      ended.emplace_back(queued.task,
                         Error{std::format("Slurm's job {} ended as {}, and left no result.", id,
                                           state.empty() ? "unknown" : state),
                               "See " + queued.task.errors().string() +
                                   ". Every node must see this folder and the "
                                   "program; give more time or memory with --sbatch."});
      at = queued_.erase(at);
    }
    return ended;
  }

  std::filesystem::path folder_;
  std::string name_;
  std::vector<std::string> extras_;
  std::size_t at_once_;
  Monitor monitor_;
  std::size_t array_size_ = array_tasks;
  int arrays_ = 0;
  std::size_t refused_at_ = 0;  ///< How many were queued when the cluster took no more.
  bool silent_ = false;
  std::vector<Task> added_;
  std::map<std::string, Queued> queued_;  ///< By Slurm's ID.
  SlurmClock::time_point began_ = SlurmClock::now();
  SlurmClock::time_point last_answer_ = began_;
  SlurmClock::time_point next_poll_;
};

}  // namespace

Result<std::unique_ptr<Runner>> open_slurm_runner(const BatchJob& job,
                                                  const std::filesystem::path& state,
                                                  const Monitor& monitor) {
  auto runner = std::make_unique<SlurmRunner>(job, state, monitor);
  return runner->open().transform([&] { return std::unique_ptr<Runner>(std::move(runner)); });
}

}  // namespace baolero
