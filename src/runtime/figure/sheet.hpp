#pragma once

#include <deque>

#include "baolero/core/image.hpp"

namespace baolero::painting {

enum class Ink : std::uint8_t { clear, mixed, solid };

/// A picture at one size, ready to be sampled.
struct MipLevel {
  static constexpr int cell_px = 8;

  const Pixel* pixels = nullptr;  ///< Null until it is made.
  Size size;
  Size stored;           ///< At least two pixels each way, since they are read in pairs.
  std::vector<Ink> ink;  ///< For each cell, together with its eight neighbours.
  int cells_across = 0;
  Vec2 ink_low{0}, ink_high{0};  ///< In pixels. They are equal if it is all clear.
  Image own;
};

/// A picture and its mipmaps, each made when it is first wanted. They are half an octave apart, so
/// that one alone is neither blurred nor shimmers, at half the cost of mixing two.
class Sheet {
 public:
  /// The picture must outlive it. A solid sheet takes no notice of the picture's alpha.
  Sheet(const Image& image, bool solid);

  /// The level for drawing this many of the picture's pixels to one on the screen.
  const MipLevel& level(float shrink);

 private:
  const Image* image_;
  Image solid_;
  std::deque<MipLevel> levels_;
};

}  // namespace baolero::painting
