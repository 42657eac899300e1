#pragma once

#include <array>
#include <cstdint>
#include <optional>

#include "grey_picture.hpp"

namespace baolero {

/// What is kept of each picture to find the cuts.
struct Thumbnail {
  static constexpr int side = 20;

  Thumbnail(const GreyPicture& picture, double picture_time_s);

  double time_s;
  std::array<std::uint8_t, std::size_t{side} * side> cells{};
  std::optional<PixelBox> people;  ///< Round all of them.
};

/// Whether a picture starts a new shot. It must differ from the one before far more than its
/// neighbours do, and for good, and either the background or the people must have jumped.
/// `clues` gives the motion of each picture.
bool starts_shot(std::span<const Thumbnail> pictures, std::span<const BackgroundClues> clues,
                 std::size_t index);

}  // namespace baolero
