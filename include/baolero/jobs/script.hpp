#pragma once

#include "baolero/jobs/jobs.hpp"

namespace baolero {

struct ScriptJob {
  std::filesystem::path script;
  /// The script's `arg` table. The script may read any that name files or folders.
  std::vector<std::string> arguments;
  std::filesystem::path models;
  /// Its avatars and outfits are ignored, as the script makes its own.
  ShowOptions show;
  /// Gets each line that the script prints.
  std::function<void(std::string_view)> print = [](std::string_view) {};
};

Result<> check(const ScriptJob& job);
Result<> run(const ScriptJob& job, const Monitor& monitor = {});

}  // namespace baolero
