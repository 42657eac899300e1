#pragma once

#include <exception>
#include <functional>
#include <string_view>

#include "baolero/core/result.hpp"

namespace baolero {

/// Unwinds work that has no `Result` to fail with, such as pulling a frame, up to `interruptible`.
struct Interrupted : std::exception {
  static std::unexpected<Error> error() {
    return fail("interrupted.", "No output was written or changed.");
  }
};

/// Callbacks for a long job's progress, warnings and cancellation, run on the job's calling thread.
struct Monitor {
  /// `total` is 0 when it is not known.
  std::function<void(std::string_view step, double done, double total)> progress =
      [](std::string_view, double, double) {};
  std::function<void(std::string_view message)> warn = [](std::string_view) {};
  std::function<bool()> cancelled = [] { return false; };
  /// Receives a live session's status line, about once a second.
  std::function<void(std::string_view line)> status = [](std::string_view) {};

  /// Fails once the caller has cancelled.
  Result<> proceed() const {
    if (cancelled()) return Interrupted::error();
    return {};
  }

  void throw_if_cancelled() const {
    if (cancelled()) throw Interrupted();
  }
};

/// Returns the `Result` of `work`, or a failure if it throws `Interrupted`.
template <class Work>
auto interruptible(Work work) -> decltype(work()) try {
  return work();
} catch (const Interrupted&) {
  return Interrupted::error();
}

}  // namespace baolero
