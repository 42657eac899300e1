#pragma once

#include <cstring>

#include "paint_list.hpp"

/// Sampling and blending, for eight pixels at a time.
namespace baolero::painting {

using namespace simd;

BAOLERO_INLINE Block operator*(const Block& block, const Eight& share) {
  return {block.r * share, block.g * share, block.b * share, block.a * share};
}
BAOLERO_INLINE Block operator+(const Block& one, const Block& other) {
  return {one.r + other.r, one.g + other.g, one.b + other.b, one.a + other.a};
}

/// Pixels times a weight, with alpha multiplied in: colours up to 255 squared, and alpha to 255.
BAOLERO_INLINE Block weigh(const EightInts& pixels, const Eight& weight) {
  const Eight alpha = floats((pixels >> 24) & 255) * weight;
  return {floats(pixels & 255) * alpha, floats((pixels >> 8) & 255) * alpha,
          floats((pixels >> 16) & 255) * alpha, alpha};
}

/// What turns the result of `weigh` into a block of this colour.
BAOLERO_INLINE Block scale_for(const Vec4& colour) {
  const float alpha = colour.a / 255;
  return {all(colour.r * alpha / 255), all(colour.g * alpha / 255), all(colour.b * alpha / 255),
          all(alpha)};
}
BAOLERO_INLINE Block operator*(const Block& one, const Block& other) {
  return {one.r * other.r, one.g * other.g, one.b * other.b, one.a * other.a};
}

/// Where a block is clear, the old pixel stays.
BAOLERO_INLINE EightInts to_pixels(const Block& block, const EightInts& old) {
  const Eight scale = 255 / most(block.a, all(1e-6f));
  const Eight top = all(255);
  const EightInts alpha = ints(least(block.a * 255 + 0.5f, top));
  const EightInts pixels = ints(between(block.r * scale + 0.5f, Eight{}, top)) |
                           ints(between(block.g * scale + 0.5f, Eight{}, top)) << 8 |
                           ints(between(block.b * scale + 0.5f, Eight{}, top)) << 16 | alpha << 24;
  return alpha > 0 ? pixels : old;
}

/// Two neighbours on one axis. Beyond the picture their weights fall to nothing.
struct FilterTaps {
  EightInts first;
  Eight near, far;
};

BAOLERO_INLINE FilterTaps taps_at(const Eight& place, const Eight& last_first) {
  const EightInts first = ints(between(place, Eight{}, last_first));
  const Eight past = place - floats(first);
  return {first, most(least(1 + past, 1 - past), Eight{}), most(least(past, 2 - past), Eight{})};
}

BAOLERO_INLINE std::int64_t pair_at(const Pixel* pixels) {
  std::int64_t pair = 0;
  std::memcpy(&pair, pixels, sizeof pair);
  return pair;
}

BAOLERO_INLINE Block weigh_pairs(const Pixel* row, const std::array<std::uint32_t, 8>& at,
                                 const Eight& left, const Eight& right) {
  using Pairs = std::int64_t __attribute__((vector_size(32)));
  const auto one =
      __builtin_bit_cast(EightInts, (Pairs{pair_at(row + at[0]), pair_at(row + at[1]),
                                           pair_at(row + at[4]), pair_at(row + at[5])}));
  const auto other =
      __builtin_bit_cast(EightInts, (Pairs{pair_at(row + at[2]), pair_at(row + at[3]),
                                           pair_at(row + at[6]), pair_at(row + at[7])}));
  return weigh(__builtin_shufflevector(one, other, 0, 2, 8, 10, 4, 6, 12, 14), left) +
         weigh(__builtin_shufflevector(one, other, 1, 3, 9, 11, 5, 7, 13, 15), right);
}

/// Bilinear, in the units of `weigh`.
BAOLERO_INLINE Block sample(const Pixel* pixels, int width, const FilterTaps& x,
                            const FilterTaps& y) {
  const auto at = __builtin_bit_cast(std::array<std::uint32_t, 8>, y.first * width + x.first);
  return weigh_pairs(pixels, at, x.near * y.near, x.far * y.near) +
         weigh_pairs(pixels + width, at, x.near * y.far, x.far * y.far);
}

/// One colour of a blend, by the formula of the W3C's Compositing and Blending Level 1. `alone` is
/// the share of the top that shows unblended.
BAOLERO_INLINE Eight blend_colour(Mode mode, const Eight& top, const Eight& top_alpha,
                                  const Eight& under, const Eight& under_alpha,
                                  const Eight& alone) {
  Eight both = top * under_alpha;
  if (mode == Mode::multiply)
    both = top * under;
  else if (mode == Mode::add)
    both = least(both + under * top_alpha, top_alpha * under_alpha);
  else if (mode == Mode::lighter)
    both = least(both + under * top_alpha, under_alpha - under * (1 - top_alpha));
  return both + under * (1 - top_alpha) + top * alone;
}

BAOLERO_INLINE void blend_block(Block& under, const Block& top, Mode mode, bool atop) {
  if (mode == Mode::over && !atop) {
    under = top + under * (1 - top.a);
    return;
  }
  const Eight alone = atop ? Eight{} : 1 - under.a;
  under = {blend_colour(mode, top.r, top.a, under.r, under.a, alone),
           blend_colour(mode, top.g, top.a, under.g, under.a, alone),
           blend_colour(mode, top.b, top.a, under.b, under.a, alone), under.a + top.a * alone};
}

}  // namespace baolero::painting
