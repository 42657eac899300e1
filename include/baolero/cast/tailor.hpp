#pragma once

#include "baolero/avatar/item.hpp"

namespace baolero {

/// A garment that is generated to fit its wearer, over whatever they already wear.
struct Garment {
  enum class Cut : std::uint8_t { jacket, coat, skirt, cape, scarf };

  Cut cut = Cut::jacket;
  Vec3 main{1}, trim{1}, accent{1};  ///< Linear colours.
  /// For a coat, skirt or cape, the fraction of the way from the hips to the floor that it falls.
  /// For a scarf, it scales the length of the ends.
  float length = 0.4f;
};

inline constexpr auto cut_names =
    std::to_array<std::string_view>({"jacket", "coat", "skirt", "cape", "scarf"});

Content tailored_content(const Garment& garment);

/// Adds to a built-in item the 2D layers drawn for the character mei, if it has any.
void add_drawing(Item& item);

}  // namespace baolero
