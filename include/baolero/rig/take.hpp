#pragma once

#include <vector>

#include "baolero/rig/skeleton.hpp"

namespace baolero {

/// The state of a 2D layer. It is bent, skewed, scaled and rotated about its pivot, then moved.
struct LayerState {
  Vec2 offset_px{0};
  Vec2 scale{1};
  float rotation = 0;  ///< In radians, clockwise.
  /// Horizontal shear: the shift to the right, in pixels, for each pixel below the pivot.
  float skew = 0;
  /// A shear that grows from 0 at the pivot to this value at the far end, so the layer curves.
  float bend = 0;
  Vec4 colour{1};  ///< sRGB and opacity, which multiply its picture.
  float z = 0;     ///< Draw order in the figure. Higher is in front; on a tie, the later layer.
  bool visible = true;

  bool operator==(const LayerState&) const = default;
};

/// A 2D figure at one moment.
struct CutoutFrame {
  std::vector<float> parameters;
  std::vector<LayerState> layers;
  Vec4 tint{1};  ///< sRGB and opacity, which multiply the whole figure.
  bool flip = false;
  /// Draw order among actors: higher is in front. At 0 it is sorted with 3D actors by depth.
  int order = 0;

  bool operator==(const CutoutFrame&) const = default;
};

/// Everything that one character shows at one moment.
struct TakeFrame {
  Pose pose;
  std::vector<float> morph_weights;
  /// Each expression's weight after overrides, for changing materials. Empty means all 0.
  std::vector<float> expression_weights;
  double time_s = 0;  ///< Drives animated textures.
  Vec2 gaze{0};       ///< As in `PerformanceFrame`, for formats that store gaze separately.
  std::vector<CutoutFrame> cutouts;  ///< One for each of `Avatar::cutouts`.

  bool operator==(const TakeFrame&) const = default;
};

/// A performance as one character played it, frame by frame. It is ready to draw or export.
struct Take {
  double fps = 30;
  std::vector<TakeFrame> frames;
};

}  // namespace baolero
