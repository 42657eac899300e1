#pragma once

#include <array>
#include <cstdint>
#include <span>

#include "baolero/core/bits.hpp"
#include "baolero/core/simd.hpp"

/// A curve over a block of frames, as a level and a few smooth waves in groups of four. Each group
/// has its own number of bits, and those after the last that matters are left out.
///
/// From the lowest bit up, a curve is: its count of groups (4 bits), the level's width (5), the
/// first group's width (5, if there is one), a change of width for each later group (2), the level,
/// and the groups. A number n of width w stands for n - (2^w - 1) / 2 steps.
namespace baolero::coding {

using simd::Four;
using simd::FourInts;

inline constexpr unsigned max_groups = 15;
inline constexpr unsigned max_width = 30;
constexpr std::size_t frames_for(std::size_t groups) { return 4 * groups + 1; }
/// Of a curve, up to its level.
constexpr std::size_t head_bits(std::size_t groups) { return groups == 0 ? 9 : 12 + 2 * groups; }

/// The height of each wave in a frame.
using WaveRow = std::array<Four, max_groups>;

/// A row for each frame. With a level of 1 / sqrt(frames), the waves are an orthonormal basis.
std::span<const WaveRow> wave_table(unsigned groups);

/// A curve in whole and half steps.
struct Curve {
  float level = 0;
  unsigned level_width = 0;
  unsigned groups = 0;
  WaveRow waves{};
  std::array<unsigned, max_groups> widths{};

  std::size_t bits() const;
  void write(BitWriter& out) const;
};

/// The curve that is nearest to a level and some waves for the bits that it takes.
Curve round_curve(float level, std::span<const Four> waves);

/// Passes over a curve. False if it is malformed or goes beyond `end`, at which `in` may stand.
bool skip_curve(BitReader& in, std::size_t end, unsigned groups);

/// The width falls by 2 or 1, stays, or grows by 1.
constexpr unsigned next_width(unsigned width, std::uint64_t changes) {
  return width + static_cast<unsigned>(changes & 3) - 2;
}

/// What takes four numbers out of one word, where they fit in it.
struct alignas(64) Unpacker {
  FourInts masks;
  Four scales, middle;
};
extern const std::array<Unpacker, max_width + 1> unpackers;
inline constexpr unsigned max_narrow_width = 7;

/// The value of the next curve, in steps, as four parts to add up. `level` is the level's height.
[[gnu::always_inline]] inline Four read_curve(BitReader& in, const WaveRow& row, float level) {
  const std::uint64_t head = in.peek();
  const unsigned groups = head & 15;
  const unsigned level_width = head >> 4 & 31;
  unsigned width = head >> 9 & 31;
  std::uint64_t changes = head >> 14;
  in.at += head_bits(groups);
  const auto twice = static_cast<std::int32_t>(2 * in.take(level_width) + 1 - (1U << level_width));
  Four sum{};
  for (unsigned group = 0; group < groups; ++group) {
    const Unpacker& unpacker = unpackers[width];
    const auto word = [&](std::size_t i) { return static_cast<std::int32_t>(in.peek(i * width)); };
    FourInts words = FourInts{} + word(0);
    if (width > max_narrow_width) [[unlikely]]
      words = FourInts{word(0), word(1), word(2), word(3)};
    sum += (__builtin_convertvector(words & unpacker.masks, Four) * unpacker.scales -
            unpacker.middle) *
           row[group];
    in.at += std::size_t{4} * width;
    width = next_width(width, changes);
    changes >>= 2;
  }
  return sum + Four{static_cast<float>(twice) * level / 2, 0, 0, 0};
}

}  // namespace baolero::coding
