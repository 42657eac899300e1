#pragma once

#include <optional>

#include "baolero/animate/move.hpp"
#include "baolero/music/song.hpp"

/// Fits existing motion to music. A song with no beats changes nothing.
namespace baolero {

/// Drops the part of a song before `start_s`, and shifts its times to match.
Song song_from(Song song, double start_s);

/// Scales the motion by `gain` for 50 ms on each strong beat, eased in and out, and sets the
/// frames' `accent`. `base`, unless empty, is each frame's scale apart from the accents. The
/// performance begins at frame `first` of the song.
void add_accents(Performance& performance, const Song& song, float gain,
                 std::vector<float> base = {}, std::size_t first = 0);

/// Retimes a dance made to this same song, moving each hit that is near a beat onto it.
Performance nudge_to_beats(const Performance& performance, const Song& song);

/// Retimes a dance made to another song onto this one's beats, from the first bar, at half to
/// double speed. Returns nothing if the motion or the song has no beat.
std::optional<Performance> fit_to_tempo(const Performance& performance, const Song& song);

/// Cuts a dance into unnamed moves at the song's bars, or at the motion's own if the song has no
/// beats. Parts in which the dancer is still or off their feet are left out.
std::vector<Move> cut_moves(const Performance& performance, const Song& song);

}  // namespace baolero
