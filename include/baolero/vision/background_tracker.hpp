#pragma once

#include <span>
#include <vector>

#include "baolero/core/image.hpp"
#include "baolero/core/pimpl.hpp"
#include "baolero/vision/background.hpp"
#include "baolero/vision/landmarks.hpp"

namespace baolero {

/// An upright rectangle in pixels. It may overhang the picture.
struct PixelBox {
  Vec2 low{0}, high{0};

  bool contains(Vec2 pixel) const {
    return pixel.x >= low.x && pixel.y >= low.y && pixel.x <= high.x && pixel.y <= high.y;
  }
  PixelBox grown(float margin_px) const { return {low - margin_px, high + margin_px}; }
};

/// A box round each person, with room for hair, clothes and a frame or two of movement.
std::vector<PixelBox> boxes_around(std::span<const Landmarks> people);

/// Reads the camera's motion, the cuts and the upright edges from a video's background.
class BackgroundTracker {
 public:
  BackgroundTracker();

  /// Pictures must come in order and be all of one size. What lies in `people` is left out; the
  /// boxes may be a few frames old.
  void add(const Image& picture, double time_s, std::span<const PixelBox> people);

  /// The clues of each picture. They come at the end, as cuts and parallax are judged by the
  /// pictures that follow. Call it once.
  std::vector<BackgroundClues> finish();

 private:
  struct State;
  Pimpl<State> state_;
};

}  // namespace baolero
