#pragma once

#include <cstring>

#include "baolero/core/simd.hpp"
#include "raster.hpp"

/// What GLSL has built in, for eight samples at a time: two rows of four.
namespace baolero::gpu::raster {

using namespace simd;

struct Three {
  Eight x, y, z;
};

BAOLERO_INLINE Three three(const Vec3& v) { return {all(v.x), all(v.y), all(v.z)}; }
BAOLERO_INLINE Three operator+(const Three& a, const Three& b) {
  return {a.x + b.x, a.y + b.y, a.z + b.z};
}
BAOLERO_INLINE Three operator-(const Three& a, const Three& b) {
  return {a.x - b.x, a.y - b.y, a.z - b.z};
}
BAOLERO_INLINE Three operator*(const Three& a, const Three& b) {
  return {a.x * b.x, a.y * b.y, a.z * b.z};
}
BAOLERO_INLINE Three operator*(const Three& a, const Eight& b) {
  return {a.x * b, a.y * b, a.z * b};
}
BAOLERO_INLINE Three white() { return {all(1), all(1), all(1)}; }
BAOLERO_INLINE Eight dot(const Three& a, const Three& b) {
  return a.x * b.x + a.y * b.y + a.z * b.z;
}
BAOLERO_INLINE Three cross(const Three& a, const Three& b) {
  return {a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}
BAOLERO_INLINE Three unit(const Three& v) { return v * (1 / roots(most(dot(v, v), all(1e-30f)))); }
BAOLERO_INLINE Three mix(const Three& a, const Three& b, const Eight& share) {
  return a + (b - a) * share;
}
BAOLERO_INLINE Eight saturate(const Eight& v) { return between(v, Eight{}, all(1)); }

BAOLERO_INLINE Eight floor_of(const Eight& v) {
  const Eight cut = floats(ints(between(v, all(-1e9f), all(1e9f))));
  return cut + floats(cut > v);
}

/// To four digits, for a base above zero.
BAOLERO_INLINE Eight power(const Eight& base, float exponent) {
  const auto bits = __builtin_bit_cast(EightInts, base);
  const auto digits = __builtin_bit_cast(Eight, (bits & 0x7fffff) | 0x3f800000);
  const Eight t = (digits - 1) / (digits + 1);
  const Eight tt = t * t;
  const Eight log =
      floats((bits >> 23) - 127) + t * (2.88539f + tt * (0.9618f + tt * (0.57708f + tt * 0.448f)));
  const Eight wanted = between(log * all(exponent), all(-100), all(100));
  const Eight whole = floor_of(wanted);
  const Eight rest = wanted - whole;
  return __builtin_bit_cast(Eight, (ints(whole) + 127) << 23) *
         (1 + rest * (0.695976f + rest * (0.22494f + rest * 0.079084f)));
}

BAOLERO_INLINE Eight change_across(const Eight& v) {
  return __builtin_shufflevector(v, v, 1, 1, 3, 3, 5, 5, 7, 7) -
         __builtin_shufflevector(v, v, 0, 0, 2, 2, 4, 4, 6, 6);
}
BAOLERO_INLINE Eight change_down(const Eight& v) {
  return __builtin_shufflevector(v, v, 4, 5, 6, 7, 4, 5, 6, 7) -
         __builtin_shufflevector(v, v, 0, 1, 2, 3, 0, 1, 2, 3);
}

/// The curves of shaders/frame.glsl.
BAOLERO_INLINE Eight to_srgb(const Eight& given) {
  const Eight light = saturate(given);
  const Eight root = roots(light);
  return light < all(0.0031308f)
             ? 12.92f * light
             : 0.298915f * roots(root) + 0.834347f * root - 0.056677f * light - 0.077325f;
}
BAOLERO_INLINE Eight to_linear(const Eight& c) {
  return c < all(0.04045f)
             ? c * (1 / 12.92f)
             : 0.001145f + c * (0.026442f + c * (0.569890f + c * (0.511524f - c * 0.109617f)));
}
BAOLERO_INLINE Three to_srgb(const Three& v) { return {to_srgb(v.x), to_srgb(v.y), to_srgb(v.z)}; }
BAOLERO_INLINE Three to_linear(const Three& v) {
  return {to_linear(v.x), to_linear(v.y), to_linear(v.z)};
}

struct Colour {
  Three rgb;
  Eight alpha;
};

BAOLERO_INLINE Colour unpack(const EightInts& pixels) {
  constexpr float level = 1.f / 255;
  return {{floats(pixels & 255) * level, floats((pixels >> 8) & 255) * level,
           floats((pixels >> 16) & 255) * level},
          floats((pixels >> 24) & 255) * level};
}

BAOLERO_INLINE EightInts to_byte(const Eight& v) { return ints(saturate(v) * 255 + 0.5f); }
BAOLERO_INLINE EightInts pack(const Three& rgb, const Eight& alpha = all(1)) {
  return to_byte(rgb.x) | to_byte(rgb.y) << 8 | to_byte(rgb.z) << 16 | to_byte(alpha) << 24;
}

struct Uv {
  Eight u, v;
};

/// Two neighbours on one axis of a texture, and the second's share of 256 in both halves.
struct Neighbours {
  EightInts first, second, share;
};

BAOLERO_INLINE Neighbours neighbours(Eight place, int side, Wrap wrap, bool smooth) {
  if (wrap == Wrap::repeat) {
    place -= floor_of(place);
  } else if (wrap == Wrap::mirror) {
    place -= 2 * floor_of(place * 0.5f);
    place = least(place, 2 - place);
  }
  const EightInts last = ints(all(side - 1));
  // Counted from the middle of the texel before the first.
  const EightInts fine = ints(saturate(place) * all(side * 256.f) + 128);
  const EightInts second = fine >> 8;
  const EightInts share = smooth ? fine & 255 : (fine & 128) << 1;
  const bool round = wrap == Wrap::repeat;
  const EightInts before = round ? last : EightInts{};
  return {second < 1 ? before : second - 1, second > last ? last - before : second,
          share | share << 16};
}

BAOLERO_INLINE EightInts gather(const Pixel* pixels, const EightInts& places) {
  const auto at = __builtin_bit_cast(std::array<std::uint32_t, 8>, places);
  EightInts found{};
#pragma GCC unroll 8
  for (int i = 0; i < 8; ++i) {
    std::int32_t bits = 0;
    std::memcpy(&bits, pixels + at[i], sizeof bits);
    found[i] = bits;
  }
  return found;
}

/// Of each byte.
BAOLERO_INLINE EightInts mix_pixels(const EightInts& a, const EightInts& b, const EightInts& by) {
  using Halves = std::uint16_t __attribute__((vector_size(32)));
  const auto from = __builtin_bit_cast(Halves, a);
  const auto to = __builtin_bit_cast(Halves, b);
  const auto share = __builtin_bit_cast(Halves, by);
  const Halves even = (from & 255) * (256 - share) + (to & 255) * share + 128;
  const Halves odd = (from >> 8) * (256 - share) + (to >> 8) * share + 128;
  return __builtin_bit_cast(EightInts, (even >> 8) | (odd & 0xff00));
}

BAOLERO_INLINE Colour sample(const Map& map, const Uv& at, std::size_t level, bool smooth) {
  const Image& image = *map.levels[level];
  const Neighbours x = neighbours(at.u, image.size.width, map.sampler.across, smooth);
  const Neighbours y = neighbours(at.v, image.size.height, map.sampler.down, smooth);
  const EightInts upper = y.first * image.size.width;
  const EightInts lower = y.second * image.size.width;
  const Pixel* pixels = image.pixels.data();
  return unpack(mix_pixels(
      mix_pixels(gather(pixels, upper + x.first), gather(pixels, upper + x.second), x.share),
      mix_pixels(gather(pixels, lower + x.first), gather(pixels, lower + x.second), x.share),
      y.share));
}

/// From the nearest mipmap, which is one for all eight.
BAOLERO_INLINE Colour sample(const Map& map, const Uv& at) {
  const Vec2 sides(map.levels[0]->size.width, map.levels[0]->size.height);
  const Vec2 across = Vec2(at.u[2] - at.u[1], at.v[2] - at.v[1]) * sides;
  const Vec2 down = Vec2(at.u[5] - at.u[1], at.v[5] - at.v[1]) * sides;
  const float squared = std::max(glm::dot(across, across), glm::dot(down, down));
  const int doublings = (__builtin_bit_cast(int, 2 * squared) >> 23) - 127;
  return sample(map, at, std::clamp<int>(doublings >> 1, 0, map.levels.size() - 1),
                squared > 1 ? map.sampler.smooth_far : map.sampler.smooth_near);
}

}  // namespace baolero::gpu::raster
