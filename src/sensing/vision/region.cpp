#include "region.hpp"

#include <algorithm>
#include <bit>
#include <cmath>

namespace baolero {
namespace {

/// Mixes four bytes, two at a time.
std::uint32_t mix(std::uint32_t a, std::uint32_t b, std::uint32_t share_of_256) {
  constexpr std::uint32_t mask = 0x00ff00ff;
  const auto pair = [&](int shift) {
    return ((a >> shift) & mask) * (256 - share_of_256) + ((b >> shift) & mask) * share_of_256 +
           0x00800080;
  };
  return ((pair(0) >> 8) & mask) | (pair(8) & ~mask);
}

Pixel sample(const Image& picture, glm::ivec2 place_256, glm::ivec2 last) {
  const glm::ivec2 low = place_256 >> 8;
  const glm::ivec2 high = glm::min(low + 1, last);
  const auto along = [&](int y) {
    return mix(std::bit_cast<std::uint32_t>(picture.at(low.x, y)),
               std::bit_cast<std::uint32_t>(picture.at(high.x, y)), place_256.x & 255);
  };
  return std::bit_cast<Pixel>(mix(along(low.y), along(high.y), place_256.y & 255));
}

}  // namespace

Region Region::around_person(Vec2 hips, Vec2 top) {
  constexpr float margin = 1.25f;
  const Vec2 up = top - hips;
  return {hips, 2 * margin * glm::length(up), std::atan2(up.x, -up.y)};
}

Region Region::around(std::span<const Vec2> points, float angle, float margin) {
  Bounds box;
  for (const Vec2 point : points) box.add({Region{.angle = -angle}.turn(point), 0});
  return {Region{.angle = angle}.turn(box.centre()), margin * std::max(box.size().x, box.size().y),
          angle};
}

Vec2 Region::turn(Vec2 vector) const {
  if (mirrored) vector.x = -vector.x;
  const float cosine = std::cos(angle);
  const float sine = std::sin(angle);
  return {cosine * vector.x - sine * vector.y, sine * vector.x + cosine * vector.y};
}

void crop(const Image& picture, const Region& region, TensorLayout layout,
          std::span<float> tensor) {
  const float step = region.side / static_cast<float>(layout.side);
  const Vec2 right = region.turn({step, 0});
  const Vec2 down = region.turn({0, step});
  const Vec2 corner = region.to_pixel({0, 0});
  const glm::ivec2 last(picture.size.width - 1, picture.size.height - 1);
  const float gain = (1 - layout.black) / 255;
  // Each row takes three loops, so that the first and the last are vectorised.
  std::vector<glm::ivec3> places(layout.side);  // In 256ths of a pixel, and whether it shows.
  std::vector<Pixel> colours(layout.side);
  for (int row = 0; row < layout.side; ++row) {
    const Vec2 first = corner + down * static_cast<float>(row);
    for (int column = 0; column < layout.side; ++column) {
      const Vec2 wanted = first + right * static_cast<float>(column);
      const Vec2 place = glm::clamp(wanted, Vec2(0), Vec2(last));
      places[column] = {place * 256.f, layout.repeat_edges || place == wanted ? 1 : 0};
    }
    for (int column = 0; column < layout.side; ++column)
      colours[column] = places[column].z != 0 ? sample(picture, places[column], last) : Pixel{};
    for (float* out = &tensor[std::size_t{3} * layout.side * row]; const Pixel colour : colours)
      for (const float level : {colour.r, colour.g, colour.b}) *out++ = layout.black + gain * level;
  }
}

}  // namespace baolero
