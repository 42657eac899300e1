#include <algorithm>
#include <cmath>

#include "paint_list.hpp"

/// The blend modes of the W3C's Compositing and Blending Level 1, and those that Photoshop adds.
/// Colours here run from 0 to 1, and their alpha is not multiplied in.
namespace baolero::painting {
namespace {

/// Half a step of an 8-bit colour. A value this near to 0 or 1 counts as that.
constexpr float half_colour_step = 0.5f / 255;

float dodged(float under, float top) {
  return under < half_colour_step ? 0 : std::min(1.f, under / std::max(1 - top, 1e-6f));
}

float burnt(float under, float top) { return 1 - dodged(1 - under, 1 - top); }

float hard_lit(float under, float top) {
  return top <= 0.5f ? 2 * under * top : 1 - 2 * (1 - under) * (1 - top);
}

float soft_lit(float under, float top) {
  if (top <= 0.5f) return under - (1 - 2 * top) * under * (1 - under);
  const float lifted = under <= 0.25f ? ((16 * under - 12) * under + 4) * under : std::sqrt(under);
  return under + (2 * top - 1) * (lifted - under);
}

/// Unlike a burn or a dodge alone, it is black under black and white under white.
float vivid_lit(float under, float top) {
  if (top < half_colour_step || top > 1 - half_colour_step) return top;
  return top <= 0.5f ? burnt(under, 2 * top) : dodged(under, 2 * top - 1);
}

float blend_channel(Blending mode, float under, float top) {
  using enum Blending;
  switch (mode) {
    case screen:
      return under + top - under * top;
    case overlay:
      return hard_lit(top, under);
    case darken:
      return std::min(under, top);
    case lighten:
      return std::max(under, top);
    case colour_dodge:
      return dodged(under, top);
    case colour_burn:
      return burnt(under, top);
    case hard_light:
      return hard_lit(under, top);
    case soft_light:
      return soft_lit(under, top);
    case difference:
      return std::abs(under - top);
    case exclusion:
      return under + top - 2 * under * top;
    case linear_burn:
      return under + top - 1;
    case vivid_light:
      return vivid_lit(under, top);
    case linear_light:
      return under + 2 * top - 1;
    case pin_light:
      return std::clamp(under, 2 * top - 1, 2 * top);
    case hard_mix:
      return under + top > 1 + (under < 0.5f ? 1 : -1) * half_colour_step ? 1 : 0;
    case subtract:
      return under - top;
    case divide:
      return dodged(under, 1 - top);
    default:
      return top;
  }
}

float luminosity_of(Vec3 colour) { return glm::dot(colour, Vec3(0.3f, 0.59f, 0.11f)); }
float lowest_channel(Vec3 colour) { return std::min({colour.r, colour.g, colour.b}); }
float highest_channel(Vec3 colour) { return std::max({colour.r, colour.g, colour.b}); }
float saturation_of(Vec3 colour) { return highest_channel(colour) - lowest_channel(colour); }

/// A colour that would leave the range is drawn towards grey.
Vec3 with_luminosity(Vec3 colour, float wanted) {
  const Vec3 from_grey = colour - luminosity_of(colour);
  const float share = std::min({1.f, wanted / std::max(-lowest_channel(from_grey), 1e-6f),
                                (1 - wanted) / std::max(highest_channel(from_grey), 1e-6f)});
  return wanted + share * from_grey;
}

Vec3 with_saturation(Vec3 colour, float wanted) {
  const float had = saturation_of(colour);
  return had < half_colour_step ? Vec3(0) : (colour - lowest_channel(colour)) * (wanted / had);
}

Vec3 blend_colours(Blending mode, Vec3 under, Vec3 top) {
  using enum Blending;
  switch (mode) {
    case hue:
      return with_luminosity(with_saturation(top, saturation_of(under)), luminosity_of(under));
    case saturation:
      return with_luminosity(with_saturation(under, saturation_of(top)), luminosity_of(under));
    case colour:
      return with_luminosity(top, luminosity_of(under));
    case luminosity:
      return with_luminosity(under, luminosity_of(top));
    case darker_colour:
      return luminosity_of(top) < luminosity_of(under) ? top : under;
    case lighter_colour:
      return luminosity_of(top) > luminosity_of(under) ? top : under;
    default:
      return {blend_channel(mode, under.r, top.r), blend_channel(mode, under.g, top.g),
              blend_channel(mode, under.b, top.b)};
  }
}

}  // namespace

void blend_by_formula(Block& under, const Block& top, const PaintStyle& style) {
  const auto plain = [](Vec3 colour, float alpha) {
    return glm::clamp(colour / std::max(alpha, 1e-6f), 0.f, 1.f);
  };
  for (int i = 0; i < 8; ++i) {
    const float top_alpha = top.a[i];
    const float under_alpha = under.a[i];
    if (top_alpha <= 0) continue;
    const Vec3 above(top.r[i], top.g[i], top.b[i]);
    const Vec3 below(under.r[i], under.g[i], under.b[i]);
    const Vec3 both = glm::clamp(
        blend_colours(style.formula, plain(below, under_alpha), plain(above, top_alpha)), 0.f, 1.f);
    // Where nothing is under it, the top shows as it is.
    const float alone = style.atop ? 0 : 1 - under_alpha;
    const Vec3 result = both * (top_alpha * under_alpha) + below * (1 - top_alpha) + above * alone;
    under.r[i] = result.r;
    under.g[i] = result.g;
    under.b[i] = result.b;
    under.a[i] = under_alpha + top_alpha * alone;
  }
}

}  // namespace baolero::painting
