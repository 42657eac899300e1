#pragma once

#include <array>

#include "baolero/core/image.hpp"

namespace baolero {

/// Lookup tables between 8-bit sRGB and linear light, which is an integer from 0 to `white`.
struct SrgbTable {
  static constexpr int white = 8191;
  std::array<std::uint16_t, 256> to_linear{};
  std::array<std::uint8_t, white + 1> to_srgb{};

  glm::ivec3 decode(Pixel pixel) const {
    return {to_linear[pixel.r], to_linear[pixel.g], to_linear[pixel.b]};
  }
  Pixel encode(glm::ivec3 light, std::uint8_t alpha = 255) const {
    return {to_srgb[light.r], to_srgb[light.g], to_srgb[light.b], alpha};
  }
};

const SrgbTable& srgb_table();

/// Blends an image over an opaque one of the same size, in linear light.
void lay_over(Image& behind, const Image& front);

/// Spreads a shape's edge colour into the transparent pixels around it. They stay transparent, but
/// scaling and chroma subsampling then leave no dark fringe.
void bleed_colour(Image& image, int distance_px);

}  // namespace baolero
