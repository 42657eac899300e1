#include "shadow_map.hpp"

namespace baolero::gpu {
namespace {

/// Blurs each row, and makes it a column.
std::vector<float> blur_and_turn(std::span<const float> from, int width, int height) {
  constexpr std::array<float, 9> taps{4, 14, 34, 58, 70, 58, 34, 14, 4};
  std::vector<float> to(from.size());
  std::vector<float> row(width + taps.size() - 1);
  for (int y = 0; y < height; ++y) {
    for (int x = 0; x < std::ssize(row); ++x)
      row[x] = from[y * width + std::clamp(x - 4, 0, width - 1)];
    for (int x = 0; x < width; ++x) {
      float sum = 0;
      for (std::size_t i = 0; i < taps.size(); ++i) sum += taps[i] * row[x + i];
      to[x * height + y] = sum / 290;
    }
  }
  return to;
}

}  // namespace

std::vector<float> blur_shadow(std::span<const float> darkness, glm::ivec2 sides) {
  return blur_and_turn(blur_and_turn(darkness, sides.x, sides.y), sides.y, sides.x);
}

}  // namespace baolero::gpu
