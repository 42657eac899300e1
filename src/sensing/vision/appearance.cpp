#include "appearance.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace baolero {
namespace {

float total_of(const auto& histogram) { return std::reduce(histogram.begin(), histogram.end()); }

}  // namespace

Appearance::Appearance(const Image& picture, const Landmarks& marks)
    : parts_{count(picture, marks, Mark::left_shoulder, Mark::left_hip, 7),
             count(picture, marks, Mark::left_hip, Mark::left_knee, 2)} {}

/// Samples along lines that are spread from the left bone to the right one.
Appearance::Histogram Appearance::count(const Image& picture, const Landmarks& marks, Mark from,
                                        Mark to, int lines) {
  constexpr int samples = 16;
  Histogram histogram{};
  for (int i = 0; i < lines * samples; ++i) {
    const auto end = [&](Mark mark) {
      return glm::mix(marks[mark].pixel, marks[mirror_mark(mark)].pixel, i % lines / (lines - 1.f));
    };
    const int step = i / lines;
    const Vec2 place = glm::mix(end(from), end(to), 0.15f + 0.75f * step / samples);
    if (place.x < 0 || place.y < 0 || place.x >= picture.size.width ||
        place.y >= picture.size.height)
      continue;
    // Each sample is shared among the eight nearest bins, so that a change of light is gradual.
    const Pixel pixel = picture.at(static_cast<int>(place.x), static_cast<int>(place.y));
    const Vec3 colour = Vec3(pixel.r, pixel.g, pixel.b) * ((levels - 1) / 256.f);
    for (int corner = 0; corner < 8; ++corner) {
      const glm::ivec3 bin =
          glm::ivec3(colour) + glm::ivec3(corner & 1, (corner >> 1) & 1, corner >> 2);
      const Vec3 near = 1.f - glm::abs(colour - Vec3(bin));
      histogram[(bin.r * levels + bin.g) * levels + bin.b] += near.r * near.g * near.b;
    }
  }
  const float total = total_of(histogram);
  for (float& bin : histogram) bin = total >= samples ? bin / total : 0;
  return histogram;
}

float Appearance::likeness(const Appearance& other) const {
  float shared = 0;
  float possible = 0;
  for (std::size_t part = 0; part < parts_.size(); ++part) {
    const Histogram& a = parts_[part];
    const Histogram& b = other.parts_[part];
    for (std::size_t i = 0; i < a.size(); ++i) shared += std::min(a[i], b[i]);
    possible += std::min(total_of(a), total_of(b));
  }
  return possible > 0 ? shared / possible : 0;
}

void Appearance::learn(const Appearance& other, float share) {
  for (std::size_t part = 0; part < parts_.size(); ++part) {
    if (total_of(other.parts_[part]) == 0) continue;
    const float rate = total_of(parts_[part]) == 0 ? 1 : share;
    for (std::size_t i = 0; i < parts_[part].size(); ++i)
      parts_[part][i] = std::lerp(parts_[part][i], other.parts_[part][i], rate);
  }
}

}  // namespace baolero
