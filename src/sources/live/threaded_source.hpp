#pragma once

#include <functional>
#include <mutex>
#include <thread>

#include "baolero/live/source.hpp"
#include "baolero/platform/waiting.hpp"

namespace baolero {

/// A source whose work waits or is slow, and so has a thread of its own. Only the newest sighting
/// and the last second of sound are kept for `poll`.
class ThreadedSource : public Source {
 public:
  /// `step` returns within a moment, with input or none. It is called from the first poll until its
  /// input is of the end.
  explicit ThreadedSource(std::move_only_function<SourceInput()> step) : step_(std::move(step)) {}

  int descriptor() const override { return wake_.descriptor(); }

  SourceInput poll(double /*now_s*/) override {
    if (!thread_.joinable())
      thread_ = std::jthread([this](const std::stop_token& stop) { work(stop); });
    wake_.clear();
    const std::scoped_lock lock(mutex_);
    return std::exchange(input_, {.ended = input_.ended});
  }

 private:
  void work(const std::stop_token& stop) {
    constexpr std::size_t most_blocks = 100;
    for (bool ended = false; !ended && !stop.stop_requested();) {
      SourceInput more = step_();
      ended = more.ended;
      const std::scoped_lock lock(mutex_);
      input_.ended = ended;
      input_.skipped += more.skipped;
      std::ranges::move(more.warnings, std::back_inserter(input_.warnings));
      std::ranges::move(more.sound, std::back_inserter(input_.sound));
      if (input_.sound.size() > most_blocks) input_.sound.erase(input_.sound.begin());
      if (!more.sighting) continue;
      input_.skipped += input_.sighting ? 1 : 0;
      input_.sighting = more.sighting;
      input_.size = more.size;
      input_.picture = std::move(more.picture);
      input_.arrived_s = more.arrived_s;
      wake_.set();
    }
  }

  std::move_only_function<SourceInput()> step_;
  WakeEvent wake_;
  std::mutex mutex_;
  SourceInput input_;
  std::jthread thread_;  ///< Last, so that it stops before the rest is destroyed.
};

}  // namespace baolero
