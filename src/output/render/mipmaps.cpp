#include "mipmaps.hpp"

#include <algorithm>
#include <array>
#include <bit>

namespace baolero::gpu {
namespace {

/// Colour is averaged in its squares, which is close to linear light, and by its alpha, so that
/// what is hidden does not seep into what shows.
Pixel average(const std::array<Pixel, 4>& texels, bool colour) {
  glm::ivec4 sum(0);
  for (const Pixel texel : texels) {
    const glm::ivec3 value(texel.r, texel.g, texel.b);
    sum += glm::ivec4(colour ? value * value * (texel.a + 1) : value, texel.a);
  }
  const glm::u8vec3 mean = (colour ? glm::sqrt(Vec3(sum) / (sum.a + 4.f)) : Vec3(sum) / 4.f) + 0.5f;
  return {mean.r, mean.g, mean.b, static_cast<std::uint8_t>((sum.a + 2) / 4)};
}

Image halve(const Image& image, bool colour) {
  const auto [width, height] = image.size;
  Image half({std::max(width / 2, 1), std::max(height / 2, 1)});
  const int right = width > 1 ? 1 : 0;
  for (int y = 0; y < half.size.height; ++y) {
    const Pixel* upper = &image.at(0, std::min(2 * y, height - 1));
    const Pixel* lower = &image.at(0, std::min(2 * y + 1, height - 1));
    for (int x = 0; x < half.size.width; ++x, upper += 1 + right, lower += 1 + right) {
      const auto bits = std::bit_cast<std::array<std::uint32_t, 4>>(
          std::array{upper[0], upper[right], lower[0], lower[right]});
      const bool even = ((bits[0] ^ bits[1]) | (bits[0] ^ bits[2]) | (bits[0] ^ bits[3])) == 0;
      half.at(x, y) =
          even ? upper[0] : average({upper[0], upper[right], lower[0], lower[right]}, colour);
    }
  }
  return half;
}

}  // namespace

std::vector<Image> make_mipmaps(const Image& source, bool colour) {
  std::vector<Image> smaller;
  for (const Image* last = &source; last->pixels.size() > 1; last = &smaller.back())
    smaller.push_back(halve(*last, colour));
  return smaller;
}

}  // namespace baolero::gpu
