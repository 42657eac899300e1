#pragma once

#include "baolero/jobs/film_options.hpp"

namespace baolero {

struct StoryJob {
  std::string text;                            ///< A message, or the name of a text file or a plan.
  std::optional<std::uint32_t> seed;           ///< If unset, the plan's seed is used.
  std::vector<std::filesystem::path> actions;  ///< Files of more actions.
  std::filesystem::path audio;
  bool captions = true;
  std::filesystem::path models;
  FilmOptions film;      ///< Its avatars recast the plan's, in order.
  bool literal = false;  ///< Treats `text` as a message, even if it looks like a file name.
};

Flags flags_of(StoryJob& job);
void fill_in(StoryJob& job);
Result<> check(const StoryJob& job);
JobFiles list_files(const StoryJob& job);
Result<> run(const StoryJob& job, const Monitor& monitor = {});

}  // namespace baolero
