#pragma once

#include <nlohmann/json.hpp>
#include <span>

#include "baolero/core/monitor.hpp"

namespace baolero::scripting {

using Json = nlohmann::json;

/// What the engine tells the sandbox about a call that it has answered.
struct CallCost {
  double steps = 0;
  /// Whether it played a frame or opened a new file, which a loop that is stuck does not do.
  bool made_progress = false;
};

/// What a script is run by.
struct SandboxHost {
  /// Answers Lua's `native(name, ...)`, whose other arguments come as a list.
  std::function<Result<Json>(std::string_view name, const Json&, CallCost&)> native;
  /// The file that a chunk of the user's came from.
  std::function<std::string(std::string_view chunk)> path_of;
  long max_steps;
  double max_computing_s;
  const Monitor& monitor;
};

/// Lua knows the script by this name, and not by its path. The length of a path would shift the
/// collector's timing, so a script that was moved could play differently.
inline constexpr std::string_view main_chunk = "script";

struct Module {
  const char* name;
  std::string_view source;
};

/// Runs our own modules in order, in a Lua with limits on memory, steps and time. They share their
/// globals, and the last one's failure is "MESSAGE\nHINT".
Result<> run_sandboxed(std::span<const Module> modules, const SandboxHost& host);

}  // namespace baolero::scripting
