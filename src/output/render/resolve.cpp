#include "resolve.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <cstring>

#include "baolero/core/compositing.hpp"

namespace baolero::gpu {
namespace {

/// Averages samples over what is behind them, which is opaque or all zero.
Pixel average(const SrgbTable& table, std::array<Pixel, 4> samples, Pixel behind) {
  glm::ivec3 sum(0);
  int cover = 0;
  for (Pixel sample : samples) {
    if (sample.a == 0) {
      sample = behind;
    } else if (sample.a < 255) {
      const glm::ivec4 both =
          glm::ivec4(sample.r, sample.g, sample.b, sample.a) +
          (glm::ivec4(behind.r, behind.g, behind.b, behind.a) * (255 - sample.a) + 127) / 255;
      const glm::u8vec4 plain(glm::min(glm::ivec3(both) * 255 / both.a, 255), both.a);
      sample = {plain.r, plain.g, plain.b, plain.a};
    }
    sum += table.decode(sample) * int{sample.a};
    cover += sample.a;
  }
  constexpr int full = 4 * 255;
  if (cover == full) return table.encode((sum + full / 2) / full);
  return cover == 0 ? Pixel{} : table.encode(sum / cover, (cover + 2) / 4);
}

std::uint32_t bits(Pixel pixel) { return std::bit_cast<std::uint32_t>(pixel); }

/// The mean of each of four bytes, in a form that the compiler vectorises.
Pixel halfway(Pixel a, Pixel b) {
  return std::bit_cast<Pixel>((bits(a) | bits(b)) - (((bits(a) ^ bits(b)) >> 1) & 0x7f7f7f7f));
}

void resolve_one(const SrgbTable& table, const Pixel* upper, const Pixel* lower, Pixel& out) {
  const std::uint32_t first = bits(upper[0]);
  const bool even =
      ((first ^ bits(upper[1])) | (first ^ bits(lower[0])) | (first ^ bits(lower[1]))) == 0;
  if (even && upper[0].a == 255)
    out = upper[0];
  else if ((upper[0].a & upper[1].a & lower[0].a & lower[1].a) == 255)
    out = table.encode((table.decode(upper[0]) + table.decode(upper[1]) + table.decode(lower[0]) +
                        table.decode(lower[1]) + 2) >>
                       2);
  else if (!even || first != 0)
    out = average(table, {upper[0], upper[1], lower[0], lower[1]}, out);
}

/// Does four pixels at once if all are clear, or all are opaque with samples so alike that their
/// plain mean is within a level of the right one.
bool resolve_calm(const Pixel* upper, const Pixel* lower, Pixel* out) {
  using Bytes = std::uint8_t __attribute__((vector_size(16)));
  using Pixels = std::uint32_t __attribute__((vector_size(16)));
  const auto is_zero = [](auto vector) {
    const auto halves = std::bit_cast<std::array<std::uint64_t, 2>>(vector);
    return (halves[0] | halves[1]) == 0;
  };
  const auto split = [](const Pixel* row) {
    std::array<Pixels, 2> eight{};
    std::memcpy(eight.data(), row, sizeof eight);
    return std::pair(std::bit_cast<Bytes>(__builtin_shufflevector(eight[0], eight[1], 0, 2, 4, 6)),
                     std::bit_cast<Bytes>(__builtin_shufflevector(eight[0], eight[1], 1, 3, 5, 7)));
  };
  const auto lowest = [](Bytes a, Bytes b) { return a < b ? a : b; };
  const auto highest = [](Bytes a, Bytes b) { return a > b ? a : b; };
  const auto [a, b] = split(upper);
  const auto [c, d] = split(lower);
  const Bytes high = highest(highest(a, b), highest(c, d));
  if (is_zero(high)) return true;
  const Bytes low = lowest(lowest(a, b), lowest(c, d));
  if (!is_zero(std::bit_cast<Pixels>((high - low) & 0xf8) | (~std::bit_cast<Pixels>(low) >> 24)))
    return false;
  const Bytes mean = low + (((a - low) + (b - low) + (c - low) + (d - low) + 2) >> 2);
  std::memcpy(out, &mean, sizeof mean);
  return true;
}

void widen(std::span<const Pixel> row, std::span<Pixel> wide) {
  for (std::size_t x = 0; x + 1 < row.size(); ++x) {
    wide[2 * x] = row[x];
    wide[2 * x + 1] = halfway(row[x], row[x + 1]);
  }
  std::ranges::fill(wide.subspan(2 * row.size() - 2), row.back());
}

}  // namespace

Image enlarge(std::span<const Pixel> half, Size size) {
  const auto [width, height] = half_size(size);
  Image image;
  image.size = size;
  image.pixels.reserve(static_cast<std::size_t>(size.width) * size.height);
  std::vector<Pixel> above(size.width);
  std::vector<Pixel> below(size.width);
  widen(half.first(width), below);
  for (int y = 0; y < size.height; ++y) {
    if (y % 2 == 1) {
      std::swap(above, below);
      const std::size_t next = std::min(y / 2 + 1, height - 1);
      widen(half.subspan(next * width, width), below);
      std::ranges::transform(above, below, above.begin(), halfway);
    }
    const std::vector<Pixel>& row = y % 2 == 1 ? above : below;
    image.pixels.insert(image.pixels.end(), row.begin(), row.end());
  }
  return image;
}

void resolve_over(Image& picture, Area area, std::span<const Pixel> samples) {
  const SrgbTable& table = srgb_table();

  const std::size_t width = area.high.x - area.low.x;
  for (int y = area.low.y; y < area.high.y; ++y) {
    const Pixel* upper = &samples[4 * width * (y - area.low.y)];
    const Pixel* lower = upper + 2 * width;
    Pixel* out = &picture.at(area.low.x, y);
    for (std::size_t x = 0; x < width; x += 4) {
      if (x + 4 <= width && resolve_calm(upper + 2 * x, lower + 2 * x, out + x)) continue;
      for (std::size_t i = x; i < std::min(x + 4, width); ++i)
        resolve_one(table, upper + 2 * i, lower + 2 * i, out[i]);
    }
  }
}

}  // namespace baolero::gpu
