#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <span>
#include <vector>

#include "baolero/core/math.hpp"

/// Makes maps of the shadow on the floor, on the CPU.
namespace baolero::gpu {

/// As in shaders/shadow.frag. The height is in heights of the actor.
inline float soft_darkness(float height) { return 0.25f + 0.75f / (1 + 9 * height); }

/// Darkens the texels under a triangle by a function of its height above them. Of each corner, x
/// and y count texels from the map's first, and z is its height.
template <class Darkness>
void press_down(const std::array<Vec3, 3>& corners, glm::ivec2 sides, std::span<float> darkness,
                const Darkness& darkness_at) {
  const auto& [a, b, c] = corners;
  const auto turn = [](Vec2 from, Vec2 to) { return from.x * to.y - from.y * to.x; };
  const float area = turn(b - a, c - a);
  if (!std::isnormal(area)) return;
  const Vec2 limit = sides;
  const glm::ivec2 low = glm::clamp(glm::ceil(Vec2(glm::min(glm::min(a, b), c))), Vec2(0), limit);
  const glm::ivec2 high = glm::clamp(Vec2(glm::max(glm::max(a, b), c)) + 1.f, Vec2(0), limit);
  for (int y = low.y; y < high.y; ++y)
    for (int x = low.x; x < high.x; ++x) {
      const Vec3 at(x, y, 0);
      const Vec3 weights =
          Vec3(turn(b - at, c - at), turn(c - at, a - at), turn(a - at, b - at)) / area;
      if (std::min({weights.x, weights.y, weights.z}) < 0) continue;
      const float height = std::max(glm::dot(weights, Vec3(a.z, b.z, c.z)), 0.f);
      float& texel = darkness[y * sides.x + x];
      texel = std::max(texel, darkness_at(height));
    }
}

/// As in shaders/blur.frag. It reaches four texels each way.
std::vector<float> blur_shadow(std::span<const float> darkness, glm::ivec2 sides);

}  // namespace baolero::gpu
