#pragma once

#include "grey_picture.hpp"

namespace baolero {

/// Up to `BackgroundClues::most_verticals` long and well spread edges that are likely to be upright
/// in the world, as they meet far above or below the picture. There are none if that is in doubt.
std::vector<LineSegment> find_verticals(const GreyPicture& picture);

}  // namespace baolero
