#pragma once

#include <optional>
#include <span>

#include "baolero/avatar/avatar.hpp"

namespace baolero::packing {

/// The part of its textures that one primitive shows, and where that goes in an atlas.
struct Tile {
  std::size_t part = 0;
  Vec2 low{0}, high{0};  ///< Texture coordinates.
  Vec2 texels{0};        ///< Across its finest texture, or 0 if it has none.
  glm::ivec2 at_px{0}, size_px{0};
};

/// Nothing if its textures move, are not smooth, or repeat more than so many times.
std::optional<Tile> make_tile(const Avatar& avatar, std::size_t part, float most_repeats);

/// Places the tiles at a scale, and returns the size of the atlas if no side is over the limit.
std::optional<Size> place_tiles(std::span<Tile> tiles, float scale, int max_side_px);

/// Adds an atlas for each slot that needs one, with the tiles' colours multiplied in, and moves
/// their vertices' coordinates onto it. Returns `merged` with the textures and colours to show it.
Material paint_atlas(Avatar& avatar, std::span<const Tile> tiles, Size size, Material merged);

}  // namespace baolero::packing
