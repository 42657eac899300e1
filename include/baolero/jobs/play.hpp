#pragma once

#include "baolero/jobs/film_options.hpp"

namespace baolero {

struct PlayJob {
  std::vector<std::filesystem::path> motions;  ///< Spliced in order.
  std::string clip;                            ///< The clip to read from a file that has several.
  std::filesystem::path motion_map;            ///< A bone map for the motions.
  std::filesystem::path audio;
  /// In degrees to the left. If unset, motion that faces away is turned to the front.
  std::optional<float> turn;
  bool sync = false;  ///< Fits the motion to the tempo of the audio, with accents.
  std::filesystem::path models;
  FilmOptions film;
};

Flags flags_of(PlayJob& job);
void fill_in(PlayJob& job);
Result<> check(const PlayJob& job);
JobFiles list_files(const PlayJob& job);
Result<> run(const PlayJob& job, const Monitor& monitor = {});

}  // namespace baolero
