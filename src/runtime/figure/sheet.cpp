#include "sheet.hpp"

#include <algorithm>
#include <cmath>

#include "baolero/core/simd.hpp"

namespace baolero::painting {
namespace {

/// How much of source pixel `index` lies between two places.
float overlap(int index, double from, double to) {
  return std::min(to, index + 1.) - std::max<double>(from, index);
}

/// Each pixel is the mean of the area under it. Colours count by their alpha, so clear ones leave
/// no fringe.
Image average_down(const Image& image, Size size) {
  using simd::Four;
  const double step_x = static_cast<double>(image.size.width) / size.width;
  const double step_y = static_cast<double>(image.size.height) / size.height;
  Image small(size);
  std::vector<Vec4> row(image.size.width);
  for (int y = 0; y < size.height; ++y) {
    std::ranges::fill(row, Vec4(0));
    for (int from = y * step_y; from < std::min<double>((y + 1) * step_y, image.size.height);
         ++from) {
      const float share = overlap(from, y * step_y, (y + 1) * step_y);
      for (int x = 0; x < image.size.width; ++x) {
        const Pixel p = image.at(x, from);
        if (p.a == 0) continue;
        const Four colour{1.f * p.r, 1.f * p.g, 1.f * p.b, 1};
        simd::store(simd::load(&row[x]) + colour * (share * p.a), &row[x]);
      }
    }
    for (int x = 0; x < size.width; ++x) {
      Four sum{};
      for (int from = x * step_x; from < std::min<double>((x + 1) * step_x, image.size.width);
           ++from)
        sum += simd::load(&row[from]) * overlap(from, x * step_x, (x + 1) * step_x);
      if (sum[3] <= 0) continue;
      const Four mean = sum / Four{sum[3], sum[3], sum[3], static_cast<float>(step_x * step_y)};
      const glm::u8vec4 whole = Vec4(mean[0], mean[1], mean[2], mean[3]) + 0.5f;
      small.at(x, y) = {whole.r, whole.g, whole.b, whole.a};
    }
  }
  return small;
}

/// Beyond the picture all is clear.
Ink ink_of_cell(const Image& image, glm::ivec2 from, glm::ivec2 to) {
  unsigned any = 0;
  unsigned every = to - from == glm::ivec2(MipLevel::cell_px) ? 255 : 0;
  for (int y = from.y; y < to.y; ++y)
    for (int x = from.x; x < to.x; ++x) {
      any |= image.at(x, y).a;
      every &= image.at(x, y).a;
    }
  if (any == 0) return Ink::clear;
  return every == 255 ? Ink::solid : Ink::mixed;
}

void find_ink(MipLevel& level, const Image& image) {
  const glm::ivec2 sides(image.size.width, image.size.height);
  const glm::ivec2 cells = sides / MipLevel::cell_px + 1;
  const auto cell_of = [&](int index) { return glm::ivec2(index % cells.x, index / cells.x); };
  std::vector<Ink> alone(static_cast<std::size_t>(cells.x) * cells.y);
  glm::ivec2 low = sides;
  glm::ivec2 high(0);
  for (int i = 0; i < std::ssize(alone); ++i) {
    const glm::ivec2 from = cell_of(i) * MipLevel::cell_px;
    const glm::ivec2 to = glm::min(from + MipLevel::cell_px, sides);
    alone[i] = ink_of_cell(image, from, to);
    if (alone[i] == Ink::clear) continue;
    low = glm::min(low, from);
    high = glm::max(high, to);
  }
  level.ink = alone;
  for (int i = 0; i < std::ssize(alone); ++i)
    for (int k = 0; k < 9; ++k) {
      const glm::ivec2 next = cell_of(i) + glm::ivec2(k % 3, k / 3) - 1;
      const bool within = next.x >= 0 && next.y >= 0 && next.x < cells.x && next.y < cells.y;
      if ((within ? alone[next.y * cells.x + next.x] : Ink::clear) != alone[i])
        level.ink[i] = Ink::mixed;
    }
  level.cells_across = cells.x;
  level.ink_low = glm::min(low, high);
  level.ink_high = high;
}

}  // namespace

Sheet::Sheet(const Image& image, bool solid) : image_(&image) {
  if (!solid) return;
  solid_ = image;
  for (Pixel& pixel : solid_.pixels) pixel.a = 255;
}

const MipLevel& Sheet::level(float shrink) {
  // Between 0.9 and 1.27 of the level's pixels then go to one on the screen.
  const int index = shrink > 1 ? std::min(2 * std::log2(shrink) + 0.3f, 28.f) : 0;
  if (index >= std::ssize(levels_)) levels_.resize(index + 1);
  MipLevel& level = levels_[index];
  if (level.pixels) return level;

  const Image* image = solid_.pixels.empty() ? image_ : &solid_;
  if (index > 0) {
    const glm::ivec2 sides = glm::max(
        glm::round(Vec2(image->size.width, image->size.height) / std::exp2(index / 2.f)), Vec2(1));
    level.own = average_down(*image, {sides.x, sides.y});
    image = &level.own;
  }
  level.size = image->size;
  level.stored = {std::max(level.size.width, 2), std::max(level.size.height, 2)};
  if (level.stored != level.size) {
    Image padded(level.stored);
    paste(padded, *image, 0, 0);
    level.own = std::move(padded);
    image = &level.own;
  }
  find_ink(level, *image);
  level.pixels = image->pixels.data();
  return level;
}

}  // namespace baolero::painting
