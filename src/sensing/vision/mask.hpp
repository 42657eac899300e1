#pragma once

#include <vector>

#include "estimate.hpp"

namespace baolero {

/// Paints a person's neighbours out of the model's crop, so that it cannot take their limbs. The
/// bodies may be a few frames old. With no neighbours it does nothing.
class Mask {
 public:
  /// Hides a body, moved by some pixels, wherever it is nearer than any that is kept.
  void hide(const PersonEstimate& person, Vec2 shift = Vec2(0));
  void keep(const PersonEstimate& person, Vec2 shift = Vec2(0));

  /// Fills what is hidden with the crop's mean colour. `side` must be a multiple of 8.
  void apply(const Region& region, int side, std::span<float> tensor) const;

 private:
  struct Segment {
    Vec2 from, to;
  };

  static void add_bones(const PersonEstimate& person, Vec2 shift, std::vector<Segment>& bones);
  static float distance_px(std::span<const Segment> bones, Vec2 pixel);

  std::vector<Segment> hidden_, kept_;
  float hidden_side_px_ = 0;  ///< The largest of the hidden people's regions.
};

}  // namespace baolero
