#pragma once

#include <array>

#include "baolero/core/math.hpp"

/// What the picture behind the dancers says about the camera.
namespace baolero {

/// How the background moved from one picture to the next. About the picture's middle, a point at
/// `p` went to `exp(zoom) * rotate(p, roll) + shift_px`, where x runs right and y down.
struct BackgroundMotion {
  Vec2 shift_px{0};
  float roll = 0;  ///< Clockwise on the screen.
  float zoom = 0;
  /// From 0, where the background has no detail to follow, to 1.
  float trust = 0;
  /// From 0, where the camera only turns or zooms, to 1, where near and far things clearly slide
  /// past each other because the camera travels.
  float parallax = 0;
};

struct LineSegment {
  Vec2 from{0}, to{0};  ///< In pixels.
};

/// The clues in one picture.
struct BackgroundClues {
  static constexpr int most_verticals = 8;

  bool cut = false;  ///< This picture starts a new shot.
  BackgroundMotion motion;
  /// Long edges that meet in one vanishing point, and so are likely to be upright in the world.
  /// They are looked for in only some pictures.
  std::array<LineSegment, most_verticals> verticals{};
  int vertical_count = 0;
};

}  // namespace baolero
