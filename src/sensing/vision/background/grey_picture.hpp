#pragma once

#include <algorithm>
#include <vector>

#include "baolero/vision/background_tracker.hpp"

namespace baolero {

/// Brightness from 0 to 255. The centre of the first pixel is at (0.5, 0.5).
struct GreyPlane {
  Size size;
  std::vector<float> values;

  void resize(Size to) {
    size = to;
    values.resize(static_cast<std::size_t>(size.width) * size.height);
  }
  float* row(int y) { return values.data() + static_cast<std::ptrdiff_t>(y) * size.width; }
  const float* row(int y) const {
    return values.data() + static_cast<std::ptrdiff_t>(y) * size.width;
  }
  Vec2 middle() const { return Vec2(size.width, size.height) / 2.f; }
  float long_side() const { return static_cast<float>(std::max(size.width, size.height)); }
};

/// No brighter than this, a pixel may be part of a black bar.
inline constexpr float black_bar_level = 10;

/// A picture made small and grey. Its pixels are those of the first level.
struct GreyPicture {
  std::vector<GreyPlane> levels;  ///< A pyramid: each is half the size of the one before.
  int reduction = 1;              ///< Source pixels along the side of one of these.
  std::vector<PixelBox> people;

  /// Takes the place of the last picture, and reuses its memory.
  void assign(const Image& picture, std::span<const PixelBox> people_in_picture);

  const GreyPlane& plane() const { return levels.front(); }
  bool shows_person(Vec2 pixel, float within_px = 0) const {
    return std::ranges::any_of(
        people, [&](const PixelBox& box) { return box.grown(within_px).contains(pixel); });
  }
  /// The part of the picture within any black bars, whose edges belong to no scene.
  PixelBox inside_bars() const;
};

}  // namespace baolero
