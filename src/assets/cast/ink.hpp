#pragma once

#include <span>

#include "baolero/figure/cutout.hpp"

/// Smooth shapes and tapering lines, painted into a layer's picture.
namespace baolero::cast {

struct Knot {
  Vec2 place{0};
  bool corner = false;
};

/// The curve through the knots, as short straight pieces. One that is closed ends where it starts.
std::vector<Vec2> trace(std::span<const Knot> knots, bool closed);

/// sRGB and opacity, which change from one height to another.
struct Gradient {
  Vec4 top{0}, bottom{0};
  float top_px = 0, bottom_px = 1;
};

struct InkPath {
  std::vector<Vec2> path;
  Gradient fill;
  Vec4 ink{0};
  float line_px = 0;
  float taper = 0;  ///< The share of the line's width that is gone at its ends.
  /// It stays inside the last mark that is not, and under that mark's line.
  bool inside = false;
  bool soft = false;  ///< It fades from its middle to its edge.
};

/// Gives the layer a picture of the marks, and its place.
void paint_marks(std::span<const InkPath> marks, CutoutLayer& layer);

/// A figure from a drawing such as data/cast/mei.json, whose comments give the format.
Cutout draw_figure(std::string_view json);

}  // namespace baolero::cast
