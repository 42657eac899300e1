#include <algorithm>
#include <format>
#include <fstream>
#include <map>
#include <set>
#include <sstream>
#include <thread>
#include <utility>

#include "baolero/batch/events.hpp"
#include "baolero/core/text.hpp"
#include "baolero/media/digest.hpp"
#include "baolero/platform/paths.hpp"
#include "baolero/platform/whole_file.hpp"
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

/// The start of a command that runs without the user's defaults for squeue and scancel. One such as
/// SQUEUE_PARTITION would hide our tasks from us.
std::vector<std::string> without_user_filters() {
  std::vector<std::string> words{"/usr/bin/env"};
  for (const std::string& entry : environment_entries())
    if (entry.starts_with("SQUEUE_") || entry.starts_with("SCANCEL_"))
      words.insert(words.end(), {"-u", entry.substr(0, entry.find('='))});
  return words;
}

/// A task's cluster, which is empty for the default one, and its ID there.
using SlurmId = std::pair<std::string, std::string>;

struct SlurmStatus {
  std::string state;
  int wait_status = 0;
};
using SlurmListing = std::map<SlurmId, SlurmStatus>;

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
  Result<> open() {
    std::error_code error;
    std::filesystem::create_directories(folder_, error);
    clusters_ = {""};
    std::ifstream earlier(folder_ / "clusters");
    for (std::string cluster; std::getline(earlier, cluster);) clusters_.insert(cluster);
    const Result<> cancelled = cancel_all();
    if (!cancelled) return cancelled;
    clusters_.clear();
    std::filesystem::remove_all(folder_, error);
    std::filesystem::create_directories(folder_, error);
    return {};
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
    const auto listing = list_tasks();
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
  Result<std::string> call(const std::string& name, const std::string& cluster,
                           const std::vector<std::string>& arguments) const {
    std::vector<std::string> words = without_user_filters();
    words.push_back(find_program(name));
    if (words.back().empty())
      return fail(name + " is not on PATH.",
                  "Run this where Slurm takes jobs, or leave out --slurm.");
    if (!cluster.empty()) words.push_back("--clusters=" + cluster);
    words.insert(words.end(), arguments.begin(), arguments.end());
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

  /// Our tasks on every cluster that has been given any. `--all` shows hidden partitions too.
  Result<SlurmListing> list_tasks() const {
    SlurmListing listing;
    // Before any has, the default one is asked, as its answer tells a refusal from an outage.
    for (const std::string& cluster : clusters_.empty() ? std::set<std::string>{""} : clusters_) {
      const auto text = call("squeue", cluster,
                             {"--me", "--all", "--noheader", "--array", "--states=all",
                              "--name=" + name_, "--Format=JobArrayID:40,State:30,exit_code:12"});
      if (!text) return std::unexpected(text.error());
      std::istringstream lines(*text);
      for (std::string line; std::getline(lines, line);) {
        std::string id;
        SlurmStatus status;
        // A heading such as "CLUSTER: name" has too few fields to count.
        if (std::istringstream(line) >> id >> status.state >> status.wait_status)
          listing[{cluster, id}] = status;
      }
    }
    return listing;
  }

  Result<> cancel_on(const std::string& cluster) const {
    return call("squeue", cluster,
                {"--me", "--all", "--noheader", "--name=" + name_, "--format=%F"})
        .and_then([&](const std::string& listing) {
          // An ID may be another job's on another cluster, so the name must match too.
          std::vector<std::string> arguments{"--name=" + name_};
          std::istringstream lines(listing);
          for (std::string line; std::getline(lines, line);)
            if (const std::string id(trimmed(line));
                !id.empty() && !id.starts_with("CLUSTER") && !std::ranges::contains(arguments, id))
              arguments.push_back(id);
          return arguments.size() > 1 ? call("scancel", cluster, arguments) : "";
        })
        .transform([](const std::string&) {});
  }

  /// It tries every cluster, and returns the first failure.
  Result<> cancel_all() const {
    Result<> outcome;
    for (const std::string& cluster : clusters_)
      if (const Result<> cancelled = cancel_on(cluster); outcome) outcome = cancelled;
    return outcome;
  }

  /// From what `sbatch --parsable` prints: "ID", or "ID;CLUSTER" if it was given `--clusters`. The
  /// cluster is written down for the next run, in case this one is killed.
  SlurmId note_submission(std::string_view answer) {
    const std::size_t mark = answer.find(';');
    const std::string cluster(mark == std::string_view::npos ? ""
                                                             : trimmed(answer.substr(mark + 1)));
    if (clusters_.insert(cluster).second)
      std::ofstream(folder_ / "clusters", std::ios::app) << cluster << '\n';
    return {cluster, std::string(answer.substr(0, answer.find_first_not_of("0123456789")))};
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
        std::vector<std::string> words = extras_;
        words.insert(words.end(),
                     {"--parsable", "--no-requeue", "--job-name=" + name_, "--output=/dev/null",
                      std::format("--array=0-{}", tasks.size() - 1), script.string()});
        return call("sbatch", "", words);
      });

      if (!answer) return std::unexpected(answer.error());
      ++arrays_;
      const auto [cluster, id] = note_submission(*answer);
      for (std::size_t i = 0; Task& task : tasks)
        queued_[{cluster, std::format("{}_{}", id, i++)}] = {std::move(task)};
      added_.erase(added_.begin(), added_.begin() + std::ssize(tasks));
    }
    return {};
  }

  std::vector<EndedTask> collect(SlurmListing listing) {
    std::vector<EndedTask> ended;
    const auto now = SlurmClock::now();
    for (auto at = queued_.begin(); at != queued_.end();) {
      auto& [id, queued] = *at;
      const auto& [state, wait_status] = listing[id];
      const bool gone = state.empty() || has_left_queue(state);
      if (gone && !queued.gone_since) queued.gone_since = now;
      // A task that ends with an error has written its cause, but one that was killed has not.
      const bool wrote = state == "COMPLETED" || state.empty() ||
                         (state == "FAILED" && exit_code_of(wait_status).value_or(128) < 128);
      const auto patience = wrote ? folder_lag : std::chrono::seconds(1);
      if (!gone || (now - queued.gone_since.value_or(now) < patience &&
                    !read_record(queued.task.events()).ended)) {
        ++at;
        continue;
      }
      ended.emplace_back(queued.task,
                         Error{std::format("Slurm's job {} ended as {}, and left no result.",
                                           id.second, state.empty() ? "unknown" : state),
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
  std::set<std::string> clusters_;  ///< Those that have been given tasks.
  std::map<SlurmId, Queued> queued_;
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
