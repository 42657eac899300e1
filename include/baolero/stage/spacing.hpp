#pragma once

#include "baolero/stage/film.hpp"

/// The room that performers take up. Both functions read whole takes.
namespace baolero {

/// Gives a group places at which its members never touch, from the audience's left. Up to five make
/// one row, and more make two.
void space_out(std::span<Performer> group, const Monitor& monitor = {});

/// For each of a film's performers, the box in the world that it never leaves.
std::vector<Bounds> find_rooms(const Film& film, const Monitor& monitor);

}  // namespace baolero
