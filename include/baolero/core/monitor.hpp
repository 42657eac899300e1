#pragma once

#include <functional>
#include <string_view>

#include "baolero/core/result.hpp"

namespace baolero {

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
    if (cancelled()) return fail("interrupted.", "No output was written or changed.");
    return {};
  }
};

}  // namespace baolero
