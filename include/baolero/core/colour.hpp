#pragma once

#include <charconv>
#include <cstdint>
#include <glm/gtc/color_space.hpp>
#include <optional>
#include <string>

#include "baolero/core/math.hpp"

namespace baolero {

/// Converts an sRGB colour, written as 0xRRGGBB, to linear light.
inline Vec3 linear_colour(std::uint32_t srgb) {
  return glm::convertSRGBToLinear(Vec3((srgb >> 16) & 255, (srgb >> 8) & 255, srgb & 255) / 255.f);
}

/// Parses "#rrggbb" or "#rgb" into linear light. Returns nothing for any other text.
inline std::optional<Vec3> parse_colour(std::string text) {
  std::erase_if(text, [](char c) { return c == '#' || c == ' '; });
  if (text.size() == 3) text = {text[0], text[0], text[1], text[1], text[2], text[2]};
  std::uint32_t srgb = 0;
  if (text.size() != 6 ||
      std::from_chars(text.data(), text.data() + 6, srgb, 16).ptr != text.data() + 6)
    return std::nullopt;
  return linear_colour(srgb);
}

}  // namespace baolero
