#pragma once

#include "shown_part.hpp"

namespace baolero::dancing {

/// Fills the floor with copies of the actors. `first` is the part of the first of them, of which
/// the others are variations.
Film film_crowd(const ShownPart& first, std::span<const Actor> actors);

}  // namespace baolero::dancing
