#pragma once

#include "grey_picture.hpp"

namespace baolero {

/// About how many cells the grid has.
inline constexpr float feature_cells = 220;

struct FeaturePlace {
  Vec2 pixel{0};  ///< In the first level.
  int level = 0;  ///< Where to cut its patch. Faint detail shows only in the second.
};

/// The best place for a patch in each cell of a grid, clear of people and black bars. It is a
/// corner if the cell has one (Shi and Tomasi, "Good Features to Track", 1994), or else an edge.
std::vector<FeaturePlace> find_features(const GreyPicture& picture);

}  // namespace baolero
