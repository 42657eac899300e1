#pragma once

#include <future>
#include <thread>
#include <utility>

namespace baolero {

/// Runs a job that may hang inside a library on a detached thread, and returns its future. The job
/// must own all that it uses, and is destroyed before the future is ready.
template <class Job>
auto run_detached(Job job) {
  std::packaged_task task([kept = std::move(job)]() mutable { return Job(std::move(kept))(); });
  auto done = task.get_future();
  std::thread(std::move(task)).detach();
  return done;
}

}  // namespace baolero
