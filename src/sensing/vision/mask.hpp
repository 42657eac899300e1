#pragma once

#include <vector>

#include "estimate.hpp"

namespace baolero {

struct PixelBone {
  Vec2 from, to;
};

/// Whether nearly all of a reading's joints lie on another body. The model will make a small person
/// of somebody's legs or back.
bool lies_on(const PersonEstimate& reading, const PersonEstimate& body);

/// Paints a person's neighbours out of the model's crop, so that it cannot take their limbs. The
/// bodies may be a few frames old. With no neighbours it does nothing.
class Mask {
 public:
  /// Hides a body wherever it is nearer than any that is kept.
  void hide(const PersonEstimate& person);
  void keep(const PersonEstimate& person);

  /// Fills what is hidden with the crop's mean colour. `side` must be a multiple of 8.
  void apply(const Region& region, int side, std::span<float> tensor) const;

 private:
  std::vector<PixelBone> hidden_, kept_;
  float hidden_side_px_ = 0;  ///< The largest of the hidden people's regions.
};

}  // namespace baolero
