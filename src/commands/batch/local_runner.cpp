#include <algorithm>
#include <list>
#include <thread>
#include <utility>

#include "baolero/batch/events.hpp"
#include "baolero/core/cores.hpp"
#include "runner.hpp"

namespace baolero {
namespace {

class LocalRunner final : public Runner {
 public:
  explicit LocalRunner(std::size_t at_once) : at_once_(at_once) {}

  /// A child that is asked to stop removes its own drafts.
  ~LocalRunner() override {
    for (const Running& running : running_) running.child.interrupt();
    const auto deadline = std::chrono::steady_clock::now() + std::chrono::seconds(10);
    for (Running& running : running_)
      while (!running.child.poll() && std::chrono::steady_clock::now() < deadline) pause();
  }

  std::size_t room() const override { return at_once_ - std::min(at_once_, running_.size()); }

  void add(Task task) override {
    auto child =
        start_logged(task.words, task.events(), {.output = task.output(), .errors = task.errors()});
    if (child)
      running_.emplace_back(std::move(task), std::move(*child));
    else
      ended_.emplace_back(std::move(task), child.error());
  }

  Result<std::vector<EndedTask>> poll() override {
    pause();
    running_.remove_if([&](Running& running) {
      const std::optional<int> status = running.child.poll();
      if (status) ended_.emplace_back(running.task, describe_death(*status));
      return status.has_value();
    });
    return std::exchange(ended_, {});
  }

 private:
  struct Running {
    Task task;
    Child child;
  };

  static void pause() { std::this_thread::sleep_for(std::chrono::milliseconds(10)); }

  std::size_t at_once_;
  std::list<Running> running_;
  std::vector<EndedTask> ended_;
};

}  // namespace

std::unique_ptr<Runner> open_local_runner(int at_once) {
  // Each job keeps about two cores busy, and a second fills the gaps of the first.
  const unsigned cores = usable_cores();
  return std::make_unique<LocalRunner>(at_once > 0 ? at_once
                                                   : std::min(cores, std::max(2U, cores / 2)));
}

}  // namespace baolero
