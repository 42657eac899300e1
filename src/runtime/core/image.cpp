#include "baolero/core/image.hpp"

#include <algorithm>
#include <cassert>
#include <cmath>

namespace baolero {

Size fit_inside(Size size, Size frame) {
  const Vec2 sides(size.width, size.height);
  const Vec2 room = Vec2(frame.width, frame.height) / sides;
  const glm::ivec2 fitted = glm::max(glm::round(sides * std::min(room.x, room.y)), 1.f);
  return {fitted.x, fitted.y};
}

void paste(Image& target, const Image& source, int x, int y) {
  assert(x >= 0 && x + source.size.width <= target.size.width);
  assert(y >= 0 && y + source.size.height <= target.size.height);
  for (int row = 0; row < source.size.height; ++row)
    std::copy_n(&source.at(0, row), source.size.width, &target.at(x, y + row));
}

void draw_line(Image& image, Vec2 from, Vec2 to, float width_px, Pixel colour) {
  const float reach = width_px / 2 + 0.5f;
  const Vec2 sides(image.size.width, image.size.height);
  const glm::ivec2 low = glm::clamp(glm::min(from, to) - reach, Vec2(0), sides);
  const glm::ivec2 high = glm::clamp(glm::max(from, to) + reach + 1.f, Vec2(0), sides);
  const Vec2 span = to - from;
  const float length2 = std::max(glm::dot(span, span), 1e-6f);
  for (int y = low.y; y < high.y; ++y) {
    for (int x = low.x; x < high.x; ++x) {
      const Vec2 offset = Vec2(x, y) + 0.5f - from;
      const float along = std::clamp(glm::dot(offset, span) / length2, 0.f, 1.f);
      const float cover = std::min(reach - glm::length(offset - span * along), 1.f);
      if (cover <= 0) continue;
      const auto mix = [&](float under, float over) {
        return static_cast<std::uint8_t>(std::lround(std::lerp(under, over, cover)));
      };
      Pixel& pixel = image.at(x, y);
      pixel = {mix(pixel.r, colour.r), mix(pixel.g, colour.g), mix(pixel.b, colour.b),
               mix(pixel.a, colour.a)};
    }
  }
}

}  // namespace baolero
