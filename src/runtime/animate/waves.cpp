#include "waves.hpp"

#include <algorithm>
#include <mutex>
#include <numeric>
#include <vector>

namespace baolero::coding {
namespace {

/// The squared error, in steps, that one bit is worth.
constexpr float bit_worth = 0.08f;

/// Nearly the modes of a free beam: a level, a slope, and cosines that straighten at the ends. A
/// plain cosine transform would spend many waves on a curve that is steep where the block ends.
double beam_mode(std::size_t mode, double x) {
  if (mode < 2) return mode == 0 ? 1 : x;
  const double pace = (static_cast<double>(mode) - 0.5) * std::numbers::pi;
  return std::cos(pace * x) - std::sin(pace * x) + std::exp(-pace * x) +
         (mode % 2 == 0 ? 1 : -1) * std::exp(-pace * (1 - x));
}

std::vector<WaveRow> make_wave_table(unsigned groups) {
  const std::size_t count = frames_for(groups);
  std::vector<WaveRow> table(count);
  std::vector<std::vector<double>> done;
  for (std::size_t mode = 0; mode < count; ++mode) {
    std::vector<double> wave(count);
    for (std::size_t t = 0; t < count; ++t) wave[t] = beam_mode(mode, (t + 0.5) / count);
    for (const auto& other : done) {
      const double shared = std::inner_product(wave.begin(), wave.end(), other.begin(), 0.);
      for (std::size_t t = 0; t < count; ++t) wave[t] -= shared * other[t];
    }
    const double length = std::sqrt(std::inner_product(wave.begin(), wave.end(), wave.begin(), 0.));
    for (std::size_t t = 0; t < count; ++t) {
      wave[t] /= length;
      if (mode > 0) table[t][(mode - 1) / 4][(mode - 1) % 4] = static_cast<float>(wave[t]);
    }
    done.push_back(std::move(wave));
  }
  return table;
}

/// The narrowest that holds a number of this size.
unsigned width_for(float size) {
  if (!(size > 0.5f)) return 0;
  return std::bit_width(static_cast<std::uint32_t>(std::min(size, 5e8f))) + 1;
}

Four nearest(Four values, unsigned width) {
  const Four top = unpackers[width].middle;
  values = values > top ? top : values;
  values = values >= -top ? values : -top;
  const FourInts whole = __builtin_convertvector(values, FourInts);
  const Four floors = __builtin_convertvector(whole, Four);
  return width == 0 ? Four{} : floors + (floors > values ? Four{} - 0.5f : Four{} + 0.5f);
}

float cost_of(Four values, unsigned width) {
  const Four gap = nearest(values, width) - values;
  return simd::dot(gap, gap)[0] + bit_worth * static_cast<float>(4 * width + 2);
}

void put_number(BitWriter& out, float value, unsigned width) {
  const auto top = static_cast<double>((1U << width) - 1);
  out.put(static_cast<std::uint32_t>(std::clamp(value + top / 2, 0., top)), width);
}

}  // namespace

constinit const std::array<Unpacker, max_width + 1> unpackers = []() noexcept {
  std::array<Unpacker, max_width + 1> table{};
  for (unsigned width = 0; width <= max_width; ++width) {
    const std::int32_t top = (1 << width) - 1;
    const unsigned shift = width <= max_narrow_width ? width : 0;
    const float scale = 1.f / static_cast<float>(1 << shift);
    const float middle = static_cast<float>(top) / 2;
    table[width] = {FourInts{top, top << shift, top << 2 * shift, top << 3 * shift},
                    Four{1, scale, scale * scale, scale * scale * scale},
                    Four{middle, middle, middle, middle}};
  }
  return table;
}();

std::span<const WaveRow> wave_table(unsigned groups) {
  static std::array<std::once_flag, max_groups + 1> made;
  static std::array<std::vector<WaveRow>, max_groups + 1> tables;
  std::call_once(made[groups], [&] { tables[groups] = make_wave_table(groups); });
  return tables[groups];
}

std::size_t Curve::bits() const {
  return head_bits(groups) + level_width +
         4 * std::reduce(widths.begin(), widths.begin() + groups, std::size_t{0});
}

void Curve::write(BitWriter& out) const {
  out.put(groups, 4);
  out.put(level_width, 5);
  if (groups > 0) out.put(widths[0], 5);
  for (unsigned group = 1; group < groups; ++group)
    out.put(widths[group] + 2 - widths[group - 1], 2);
  put_number(out, level, level_width);
  for (unsigned group = 0; group < groups; ++group)
    for (int i = 0; i < 4; ++i) put_number(out, waves[group][i], widths[group]);
}

Curve round_curve(float level, std::span<const Four> waves) {
  Curve curve{.level_width = width_for(std::abs(level))};
  curve.level = nearest(Four{} + level, curve.level_width)[0];
  auto& widths = curve.widths;
  double gain = 0;  // Of the groups since the last that is kept.
  for (unsigned group = 0; group < waves.size(); ++group) {
    const Four sizes = waves[group] < 0 ? -waves[group] : waves[group];
    unsigned& width = widths[group] = width_for(std::max({sizes[0], sizes[1], sizes[2], sizes[3]}));
    float cost = cost_of(waves[group], width);
    if (const float less = width > 0 ? cost_of(waves[group], width - 1) : cost; less < cost) {
      cost = less;
      --width;
    }
    gain += simd::dot(sizes, sizes)[0] - cost;
    if (gain > 0) {
      curve.groups = group + 1;
      gain = 0;
    }
  }
  for (unsigned group = curve.groups; group-- > 1;)
    widths[group - 1] = std::max(widths[group - 1] + 1, widths[group]) - 1;
  for (unsigned group = 0; group < curve.groups; ++group) {
    if (group > 0) widths[group] = std::max(widths[group] + 2, widths[group - 1]) - 2;
    curve.waves[group] = nearest(waves[group], widths[group]);
  }
  return curve;
}

bool skip_curve(BitReader& in, std::size_t end, unsigned groups) {
  const std::uint64_t head = in.peek();
  Curve curve{.level_width = static_cast<unsigned>(head >> 4 & 31),
              .groups = static_cast<unsigned>(head & 15)};
  unsigned width = head >> 9 & 31;
  for (unsigned group = 0; group < curve.groups; ++group) {
    if (width > max_width) return false;
    curve.widths[group] = width;
    width = next_width(width, head >> (14 + 2 * group));
  }
  in.at += curve.bits();
  return curve.groups <= groups && curve.level_width <= max_width && in.at <= end;
}

}  // namespace baolero::coding
