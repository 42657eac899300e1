#include "grey_picture.hpp"

#include "baolero/core/simd.hpp"

namespace baolero {
namespace {

constexpr int most_grey_side_px = 704;
constexpr int least_level_side_px = 20;
/// The widest black bar, as a share of the picture. An upright phone video in 16:9 has 0.34.
constexpr float most_bar_share = 0.4f;

/// Averages squares of pixels, with green counted twice. The rows of a square are added first.
BAOLERO_WIDE void reduce_to_grey(const Image& picture, int reduction, GreyPlane& grey) {
  grey.resize({picture.size.width / reduction, picture.size.height / reduction});
  const std::ptrdiff_t width = grey.size.width;
  const std::ptrdiff_t source_width = picture.size.width;
  const float scale = 0.25f / static_cast<float>(reduction * reduction);
  std::vector<std::int32_t> sums(source_width);
  std::int32_t* __restrict columns = sums.data();
  for (int y = 0; y < grey.size.height; ++y) {
    for (int line = 0; line < reduction; ++line) {
      const Pixel* from = &picture.at(0, y * reduction + line);
      for (std::ptrdiff_t x = 0; x < source_width; ++x) {
        std::int32_t rgba = 0;
        std::memcpy(&rgba, from + x, sizeof rgba);
        columns[x] =
            (line > 0 ? columns[x] : 0) + (rgba & 0xff) + (rgba >> 7 & 0x1fe) + (rgba >> 16 & 0xff);
      }
    }
    float* to = grey.row(y);
    const auto add_columns = [&] [[gnu::always_inline]] (int count) {
      for (std::ptrdiff_t x = 0; x < width; ++x) {
        std::int32_t sum = 0;
        for (int column = 0; column < count; ++column) sum += columns[x * count + column];
        to[x] = scale * static_cast<float>(sum);
      }
    };
    switch (reduction) {  // A constant count lets the compiler use vectors.
      case 1:
        add_columns(1);
        break;
      case 2:
        add_columns(2);
        break;
      case 3:
        add_columns(3);
        break;
      default:
        add_columns(reduction);
    }
  }
}

/// Filters by (1, 3, 3, 1) each way, and keeps every second pixel.
BAOLERO_WIDE void halve_plane(const GreyPlane& from, GreyPlane& to) {
  to.resize({from.size.width / 2, from.size.height / 2});
  const int width = from.size.width;
  std::vector<float> line(width + 2);
  for (int y = 0; y < to.size.height; ++y) {
    const float* above = from.row(std::max(2 * y - 1, 0));
    const float* upper = from.row(2 * y);
    const float* lower = from.row(2 * y + 1);
    const float* below = from.row(std::min(2 * y + 2, from.size.height - 1));
    for (int x = 0; x < width; ++x) line[x + 1] = above[x] + 3 * (upper[x] + lower[x]) + below[x];
    line.front() = line[1];
    line.back() = line[width];
    float* out = to.row(y);
    for (std::ptrdiff_t x = 0; x < to.size.width; ++x)
      out[x] = (line[2 * x] + 3 * (line[2 * x + 1] + line[2 * x + 2]) + line[2 * x + 3]) / 64;
  }
}

/// A bar ends where a line that is all black lies next to one that is mostly lit. Text in the bar
/// does not hide that. `lit_share` is given a line's distance from the border.
float bar_width_px(int lines, const auto& lit_share) {
  constexpr int blur_px = 3;
  for (int line = static_cast<int>(most_bar_share * static_cast<float>(lines)) - blur_px; line >= 0;
       --line)
    if (lit_share(line) == 0 && lit_share(line + blur_px) > 0.4f)
      return static_cast<float>(line + blur_px);
  return 0;
}

}  // namespace

void GreyPicture::assign(const Image& picture, std::span<const PixelBox> people_in_picture) {
  const auto [short_side, long_side] = std::minmax(picture.size.width, picture.size.height);
  reduction = std::max((long_side + most_grey_side_px - 1) / most_grey_side_px, 1);
  std::size_t count = 1;
  while ((short_side / reduction) >> count >= least_level_side_px) ++count;
  levels.resize(count);
  reduce_to_grey(picture, reduction, levels.front());
  for (std::size_t level = 1; level < count; ++level) halve_plane(levels[level - 1], levels[level]);

  people.clear();
  const auto scale = static_cast<float>(reduction);
  for (const PixelBox& box : people_in_picture)
    people.push_back({box.low / scale, box.high / scale});
}

PixelBox GreyPicture::inside_bars() const {
  constexpr int samples = 32;
  const GreyPlane& grey = plane();
  const auto [width, height] = grey.size;
  const auto lit_share = [&](glm::ivec2 start, glm::ivec2 span) {
    float lit = 0;
    for (int i = 0; i < samples; ++i) {
      const glm::ivec2 at = start + span * (2 * i + 1) / (2 * samples);
      if (grey.row(at.y)[at.x] > black_bar_level) ++lit;
    }
    return lit / samples;
  };
  const auto column = [&](int x) { return lit_share({x, 0}, {0, height}); };
  const auto line = [&](int y) { return lit_share({0, y}, {width, 0}); };
  if (grey.values.empty()) return {};
  const Vec2 far_bars(bar_width_px(width, [&](int x) { return column(width - 1 - x); }),
                      bar_width_px(height, [&](int y) { return line(height - 1 - y); }));
  return {{bar_width_px(width, column), bar_width_px(height, line)},
          Vec2(width, height) - far_bars};
}

}  // namespace baolero
