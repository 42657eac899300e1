#pragma once

#include "baolero/avatar/actor.hpp"
#include "baolero/capture/solve.hpp"
#include "baolero/footage/clean_footage.hpp"
#include "baolero/stage/film.hpp"

namespace baolero {

/// A film in which each actor has the place and the size of one dancer. The actors repeat if there
/// are too few. With `mirror`, the floor is flipped from left to right.
Film film_stand_ins(std::span<const Actor> actors, const Capture& capture, Size tracked, double fps,
                    bool mirror, const Monitor& monitor);

/// Puts the footage behind the stand-ins, and draws them through its camera and in its light. The
/// film must then be drawn in the shape of the tracks.
void set_in_footage(Film& film, CleanFootage footage, const VideoTracks& tracks,
                    const Capture& capture, bool mirror);

}  // namespace baolero
