#pragma once

#include <span>

#include "baolero/core/image.hpp"

namespace baolero {

/// A square of a picture, which may be turned and may overhang the edges. In pixels.
struct Region {
  Vec2 centre{0};
  float side = 0;
  float angle = 0;  ///< Clockwise on the screen.
  bool mirrored = false;

  /// The least square at this angle round some points, times `margin`.
  static Region around(std::span<const Vec2> points, float angle, float margin);
  /// The square that the landmark model wants, from the hips and a point above the head.
  static Region around_person(Vec2 hips, Vec2 top);

  Vec2 turn(Vec2 vector) const;
  /// From the region's own coordinates, which run from 0 to 1.
  Vec2 to_pixel(Vec2 place) const { return centre + turn(place - 0.5f) * side; }
};

/// How a network wants its picture.
struct TensorLayout {
  int side;
  float black;        ///< The value of black; white is 1.
  bool repeat_edges;  ///< Or else there is black beyond the picture.

  constexpr std::size_t values() const { return std::size_t{3} * side * side; }
};

/// Samples a region into rows of red, green and blue.
void crop(const Image& picture, const Region& region, TensorLayout layout, std::span<float> tensor);

}  // namespace baolero
