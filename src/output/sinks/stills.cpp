#include "baolero/sinks/stills.hpp"

#include <algorithm>
#include <cmath>

#include "baolero/media/picture.hpp"

namespace baolero {
namespace {

constexpr int max_sheet_side_px = 2400;

int rows_for(int tiles, int columns) { return (tiles + columns - 1) / columns; }

/// The number of columns that makes the sheet nearest to a screen's shape, with few empty cells.
int choose_columns(int tiles, float aspect) {
  const auto badness = [&](int columns) {
    const int rows = rows_for(tiles, columns);
    return std::abs(std::log(aspect * columns / rows / 1.5f)) +
           3.f * (rows * columns - tiles) / tiles;
  };
  int best = 1;
  for (int columns = 2; columns <= tiles; ++columns)
    if (badness(columns) < badness(best)) best = columns;
  return best;
}

}  // namespace

Stills::Stills(int sheet, std::size_t frame_count, Size frame_size) : tile_(frame_size) {
  const int tiles = std::max(sheet, 1);
  for (int i = 0; i < tiles; ++i)
    frames_.push_back((2 * i + 1) * frame_count / (2 * static_cast<std::size_t>(tiles)));
  columns_ = choose_columns(tiles, frame_size.aspect());
  const int rows = rows_for(tiles, columns_);
  if (tiles > 1) {
    gap_px_ = 4;
    tile_ = fit_inside(frame_size, {std::min(frame_size.width, max_sheet_side_px / columns_),
                                    std::min(frame_size.height, max_sheet_side_px / rows)});
  }
  image_ = Image(
      {columns_ * (tile_.width + gap_px_) + gap_px_, rows * (tile_.height + gap_px_) + gap_px_},
      {255, 255, 255, 255});
}

bool Stills::wants(std::size_t frame) const { return std::ranges::binary_search(frames_, frame); }

Result<> Stills::add(std::size_t frame, const Image& picture) {
  return resize(picture, tile_).transform([&](const Image& tile) {
    for (int i = 0; i < std::ssize(frames_); ++i)
      if (frames_[i] == frame)
        paste(image_, tile, gap_px_ + i % columns_ * (tile_.width + gap_px_),
              gap_px_ + i / columns_ * (tile_.height + gap_px_));
  });
}

}  // namespace baolero
