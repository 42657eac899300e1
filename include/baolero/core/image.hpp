#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include "baolero/core/math.hpp"

namespace baolero {

struct Size {
  int width = 0;
  int height = 0;

  float aspect() const { return static_cast<float>(width) / static_cast<float>(height); }
  bool operator==(const Size&) const = default;
};

/// An sRGB colour with straight (not premultiplied) alpha.
struct Pixel {
  std::uint8_t r, g, b, a;

  bool operator==(const Pixel&) const = default;
};

/// Rows run from the top, with no padding. The centre of the first pixel is at (0.5, 0.5).
struct Image {
  Size size;
  std::vector<Pixel> pixels;

  Image() = default;
  explicit Image(Size image_size, Pixel fill = {})
      : size(image_size), pixels(static_cast<std::size_t>(size.width) * size.height, fill) {}

  Pixel& at(int x, int y) { return pixels[static_cast<std::size_t>(y) * size.width + x]; }
  const Pixel& at(int x, int y) const {
    return pixels[static_cast<std::size_t>(y) * size.width + x];
  }
};

/// The largest size with the same aspect ratio that fits in `frame`.
Size fit_inside(Size size, Size frame);

/// Copies `source` with its top left corner at (x, y). It must fit.
void paste(Image& target, const Image& source, int x, int y);

/// Draws an antialiased line with round caps, or a dot if the ends meet, clipped to the image.
void draw_line(Image& image, Vec2 from, Vec2 to, float width_px, Pixel colour);

}  // namespace baolero
