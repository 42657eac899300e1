#pragma once

#include <functional>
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

/// A take whose frames are asked for one at a time, so that a long one need not be held in memory.
struct TakeView {
  /// Gives a frame, which is valid until the next call, or null if the character is off stage.
  /// Asking in order is the quickest. One thread may call it at a time.
  using Frames = std::function<const TakeFrame*(std::size_t frame)>;

  TakeView(double its_fps, std::size_t count, Frames its_frames)
      : fps(its_fps), frames(count), at(std::move(its_frames)) {}
  /// The take must outlive the view.
  TakeView(const Take& take)
      : TakeView(take.fps, take.frames.size(), [&take](std::size_t t) { return &take.frames[t]; }) {
  }

  double fps;
  std::size_t frames;
  Frames at;
};

}  // namespace baolero
