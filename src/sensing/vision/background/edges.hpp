#pragma once

#include "grey_picture.hpp"

namespace baolero {

/// The straight edges within about 55 degrees of the picture's vertical, clear of people and black
/// bars. Each runs downwards, and is fitted to a fraction of a pixel.
std::vector<LineSegment> find_steep_edges(const GreyPicture& picture);

}  // namespace baolero
