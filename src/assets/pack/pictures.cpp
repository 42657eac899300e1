#include "pictures.hpp"

#include <algorithm>

#include "baolero/core/compositing.hpp"

namespace baolero::packing {
namespace {

/// Calls `visit(index, share)` for each of `from` cells that lies under cell `at` of `to`.
template <class Visit>
void for_each_under(int at, int to, int from, Visit visit) {
  for (int i = at * from / to; i * to < (at + 1) * from; ++i)
    visit(i, static_cast<float>(std::min((i + 1) * to, (at + 1) * from) -
                                std::max(i * to, at * from)) /
                 static_cast<float>(from));
}

}  // namespace

Vec4 to_values(Pixel pixel, bool colour) {
  const Vec4 plain = Vec4(pixel.r, pixel.g, pixel.b, pixel.a) / 255.f;
  return colour ? Vec4(Vec3(srgb_table().decode(pixel)) / float{SrgbTable::white}, plain.a) : plain;
}

Pixel to_pixel(Vec4 values, bool colour) {
  values = glm::clamp(values, 0.f, 1.f);
  const glm::u8vec4 plain = values * 255.f + 0.5f;
  return colour ? srgb_table().encode(Vec3(values) * float{SrgbTable::white} + 0.5f, plain.a)
                : Pixel{plain.r, plain.g, plain.b, plain.a};
}

Image shrink(const Image& image, Size size, bool colour) {
  if (size == image.size) return image;
  Image small(size);
  for (int y = 0; y < size.height; ++y)
    for (int x = 0; x < size.width; ++x) {
      Vec4 sum(0);
      float total = 0;
      for_each_under(y, size.height, image.size.height, [&](int row, float tall) {
        for_each_under(x, size.width, image.size.width, [&](int column, float wide) {
          const Vec4 value = to_values(image.at(column, row), colour);
          const float weight = tall * wide * (colour ? value.a + 0.004f : 1);
          sum += Vec4(Vec3(value) * weight, value.a * tall * wide);
          total += weight;
        });
      });
      small.at(x, y) = to_pixel(Vec4(Vec3(sum) / total, sum.a), colour);
    }
  return small;
}

Size fit_side(Size size, int max_side_px) {
  const int longest = std::max({size.width, size.height, max_side_px});
  return {std::max(size.width * max_side_px / longest, 1),
          std::max(size.height * max_side_px / longest, 1)};
}

bool is_opaque(const Image& image) {
  return std::ranges::all_of(image.pixels, [](Pixel pixel) { return pixel.a == 255; });
}

std::optional<float> psnr_db(const Image& truth, const Image& other) {
  double squares = 0;
  double seen = 0;
  for (std::size_t i = 0; i < truth.pixels.size(); ++i) {
    const Vec4 value = to_values(truth.pixels[i], false);
    const Vec4 apart = value - to_values(other.pixels[i], false);
    squares += value.a * glm::dot(Vec3(apart), Vec3(apart)) / 3;
    seen += value.a;
  }
  return squares > 0 ? std::optional(static_cast<float>(10 * std::log10(seen / squares)))
                     : std::nullopt;
}

}  // namespace baolero::packing
