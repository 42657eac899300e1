#pragma once

#include "baolero/avatar/actor.hpp"
#include "baolero/dance/group_dance.hpp"
#include "baolero/stage/film.hpp"

namespace baolero {

struct DanceFilmOptions {
  GroupDanceOptions dance;
  double fps = 30;  ///< Of the film. The motion is made at the rate in `dance`.
  /// The part of the song that is shown. The start must be within it.
  double start_s = 0;
  double end_s = std::numeric_limits<double>::infinity();
  bool mirror = false;
  bool cuts = true;    ///< The camera cuts on the music's phrases.
  bool lights = true;  ///< The backdrop's light follows the music.
  int crowd = 0;       ///< If above 0, this many copies of the actors fill the floor.
};

/// A silent film of actors dancing to a song. Their motion is made a few minutes at a time, as it
/// is needed. It throws `Interrupted` if the monitor cancels.
Film film_dance(Song song, std::vector<Move> moves, std::span<const Actor> actors,
                const DanceFilmOptions& options, const Monitor& monitor);

}  // namespace baolero
