#pragma once

#include "baolero/jobs/film_options.hpp"

namespace baolero {

struct ScriptJob {
  std::filesystem::path script;
  /// The script's `arg` table. The script may read any that name files or folders.
  std::vector<std::string> arguments;
  std::filesystem::path models;
  /// Its avatars and outfits are ignored, as the script makes its own.
  FilmOptions film;
  /// Gets each line that the script prints.
  std::function<void(std::string_view)> print = [](std::string_view) {};
};

Flags flags_of(ScriptJob& job);
void fill_in(ScriptJob& job);
Result<> check(const ScriptJob& job);
JobFiles list_files(const ScriptJob& job);
Result<> run(const ScriptJob& job, const Monitor& monitor = {});

}  // namespace baolero
