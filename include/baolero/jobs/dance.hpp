#pragma once

#include "baolero/dance/choreography.hpp"
#include "baolero/jobs/film_options.hpp"

namespace baolero {

struct DanceJob {
  std::filesystem::path song;
  std::filesystem::path moves;  ///< A folder of extra moves, which are preferred.
  std::uint32_t seed = 0;
  float accent = DancerOptions().accent;
  Together together = Together::varied;
  bool cuts = true;
  bool lights = true;
  std::filesystem::path models;
  FilmOptions film;
  int crowd = 0;  ///< If above 0, this many copies of the avatars fill the floor.
  /// Analysis stops at this time, for a quick preview of a long song.
  double hear_s = std::numeric_limits<double>::infinity();
};

Flags flags_of(DanceJob& job);
void fill_in(DanceJob& job);
Result<> check(const DanceJob& job);
JobFiles list_files(const DanceJob& job);
Result<> run(const DanceJob& job, const Monitor& monitor = {});

/// A dance to our own tune.
struct DemoJob {
  FilmOptions film;
  std::filesystem::path models;
};

Flags flags_of(DemoJob& job);
void fill_in(DemoJob& job);
Result<> check(const DemoJob& job);
JobFiles list_files(const DemoJob& job);
Result<> run(const DemoJob& job, const Monitor& monitor = {});

}  // namespace baolero
