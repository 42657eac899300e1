#include "shot_light.hpp"

#include <algorithm>
#include <cmath>

#include "baolero/core/compositing.hpp"
#include "baolero/core/filter.hpp"

namespace baolero::footage {
namespace {

/// All but this share of a picture is taken to be darker than a white surface would be.
constexpr float brightest_share = 0.04f;
/// A dim picture is partly dark things and only partly dim light, and likewise for its colour. Each
/// is raised to a power.
constexpr float level_power = 0.65f;
constexpr float tint_power = 0.7f;
/// Lamps and daylight run from amber to blue, so green or magenta is mostly the colour of things.
constexpr float green_share = 0.25f;
constexpr float dimmest_light = 0.12f;
constexpr float deepest_tint = 0.45f;
/// One side of a body is lighter than the other by this share when the light is fully to that side.
constexpr float full_side_contrast = 0.14f;
constexpr int narrowest_body_cells = 6;

Vec3 linear_light(Vec3 levels) {
  const glm::u8vec3 whole(levels);
  return Vec3(srgb_table().decode({whole.r, whole.g, whole.b, 255})) / float{SrgbTable::white};
}

/// Adds, for each run of body cells along a row, how much lighter its right third is than its left
/// third, and a count of 1.
void add_side_contrasts(const Sight& sight, Vec2& sum) {
  const auto [width, height] = sight.colours.size;
  for (int y = 0; y < height; ++y)
    for (int x = 0, run = 0; x < width; ++x) {
      if (sight.cut.body.at(x, y) != 0) {
        ++run;
        continue;
      }
      // The outermost cells may be part background.
      Vec2 sides(1);
      for (int i = 1; i <= run / 3; ++i)
        sides += Vec2(grey_of(sight.colours.at(x - run + i, y)),
                      grey_of(sight.colours.at(x - 1 - i, y)));
      if (run >= narrowest_body_cells)
        sum += Vec2(2 * (sides.y - sides.x) / (sides.x + sides.y), 1);
      run = 0;
    }
}

}  // namespace

FootageLight estimate_light(std::span<const Sight* const> sights) {
  constexpr std::size_t stride = 7;
  std::vector<float> greys;
  Vec3 tint(1e-6f);
  Vec2 contrast(0, 1);
  for (const Sight* sight : sights) {
    add_side_contrasts(*sight, contrast);
    for (std::size_t i = 0; i < sight->colours.cells.size(); i += stride) {
      const Vec3 light = linear_light(sight->colours.cells[i]);
      greys.push_back(grey_of(light));
      // Bright things of little colour show the light's own colour best.
      const float paleness =
          std::min({light.r, light.g, light.b}) / std::max({light.r, light.g, light.b, 1e-3f});
      tint += light * paleness * paleness;
    }
  }
  const float white = percentile(std::move(greys), 1 - brightest_share);
  tint.g = std::lerp(std::sqrt(tint.r * tint.b), tint.g, green_share);
  tint = glm::pow(tint / std::max({tint.r, tint.g, tint.b}), Vec3(tint_power));
  return {glm::max(tint, deepest_tint) * std::max(std::pow(white, level_power), dimmest_light),
          std::clamp(contrast.x / contrast.y / full_side_contrast, -1.f, 1.f)};
}

}  // namespace baolero::footage
