#include "dense.hpp"

#ifdef __x86_64__
#include <immintrin.h>
#endif

#include <algorithm>
#include <bit>
#include <cassert>
#include <cmath>
#include <cstring>
#include <numeric>

#include "frame.hpp"

namespace baolero::music {
namespace {

using StripSums = std::array<std::int32_t, Dense::strip_outputs>;

/// With these, no sum can pass 2^31.
constexpr float largest_input = 8191;
constexpr float largest_row_sum = 260'000;

/// Scales the values so that none passes `largest`, with a unit no finer than `least_unit`, which
/// it returns.
BAOLERO_WIDE float quantise(std::span<const float> values, float largest, float least_unit,
                            std::int16_t* whole) {
  // Floats of one sign are in the order of their bits, and a maximum of integers vectorises.
  std::int32_t peak_bits = 0;
  for (const float value : values)
    peak_bits = std::max(peak_bits, std::bit_cast<std::int32_t>(std::abs(value)));
  const float unit = std::max(std::bit_cast<float>(peak_bits) / largest, least_unit);
  for (std::size_t i = 0; i < values.size(); ++i)
    whole[i] = static_cast<std::int16_t>(values[i] * (1 / unit) + std::copysign(0.5f, values[i]));
  return unit;
}

StripSums plain_products(std::span<const Dense::Pairs> strip, const std::int16_t* input) {
  StripSums sums{};
  for (const auto& [weights] : strip) {
    for (std::size_t k = 0; k < sums.size(); ++k)
      sums[k] += weights[2 * k] * input[0] + weights[2 * k + 1] * input[1];
    input += 2;
  }
  return sums;
}

#ifdef __x86_64__
/// The same sums. The vectoriser does not find the instruction that multiplies and adds pairs.
// NOLINTBEGIN(modernize-avoid-c-arrays): a template would drop the vector type's attributes.
[[gnu::target("avx2")]] StripSums avx2_products(std::span<const Dense::Pairs> strip,
                                                const std::int16_t* input) {
  __m256i sums[Dense::strip_outputs / 8]{};
  for (const auto& [weights] : strip) {
    const __m256i both = _mm256_broadcastd_epi32(_mm_loadu_si32(input));
    const auto* eights = reinterpret_cast<const __m256i*>(weights.data());
    for (std::size_t k = 0; k < std::size(sums); ++k)
      sums[k] = _mm256_add_epi32(sums[k], _mm256_madd_epi16(eights[k], both));
    input += 2;
  }
  StripSums result;
  for (std::size_t k = 0; k < std::size(sums); ++k)
    _mm256_storeu_si256(reinterpret_cast<__m256i*>(&result[8 * k]), sums[k]);
  return result;
}
// NOLINTEND(modernize-avoid-c-arrays)
#endif

StripSums strip_products(std::span<const Dense::Pairs> strip, const std::int16_t* input) {
#ifdef __x86_64__
  if (__builtin_cpu_supports("avx2")) return avx2_products(strip, input);
#endif
  return plain_products(strip, input);
}

BAOLERO_WIDE void add_scaled(const StripSums& sums, float unit, std::span<const float> scales,
                             float* __restrict outputs) {
  for (std::size_t k = 0; k < scales.size(); ++k)
    outputs[k] += static_cast<float>(sums[k]) * unit * scales[k];
}

}  // namespace

Dense::Dense(std::span<const float> weights, std::size_t inputs)
    : input_count_(inputs), pair_count_(inputs / 2), scales_(weights.size() / inputs) {
  assert(inputs % 2 == 0);
  strips_.resize((scales_.size() + strip_outputs - 1) / strip_outputs * pair_count_);
  whole_.resize(inputs);
  for (std::size_t output = 0; output < scales_.size(); ++output) {
    const auto row = weights.subspan(output * inputs, inputs);
    const float sum = std::transform_reduce(row.begin(), row.end(), 1e-6f, std::plus(),
                                            [](float weight) { return std::abs(weight); });
    scales_[output] = quantise(row, 32767, sum / largest_row_sum, whole_.data());
    Pairs* strip = &strips_[output / strip_outputs * pair_count_];
    for (std::size_t pair = 0; pair < pair_count_; ++pair)
      std::memcpy(&strip[pair].weights[output % strip_outputs * 2], &whole_[2 * pair], 4);
  }
}

void Dense::add_to(std::span<float> outputs, std::span<const float> inputs) {
  const std::size_t rows = inputs.size() / input_count_;
  assert(outputs.size() == rows * scales_.size());
  whole_.resize(inputs.size());
  units_.resize(rows);
  for (std::size_t row = 0; row < rows; ++row)
    units_[row] = quantise(inputs.subspan(row * input_count_, input_count_), largest_input, 1e-9f,
                           &whole_[row * input_count_]);
  // One strip fits in the nearest cache, so it serves every row before the next is read.
  for (std::size_t first = 0; first < scales_.size(); first += strip_outputs) {
    const auto strip = std::span(strips_).subspan(first / strip_outputs * pair_count_, pair_count_);
    const std::size_t count = std::min(strip_outputs, scales_.size() - first);
    for (std::size_t row = 0; row < rows; ++row) {
      const StripSums sums = strip_products(strip, &whole_[row * input_count_]);
      add_scaled(sums, units_[row], std::span(scales_).subspan(first, count),
                 &outputs[row * scales_.size() + first]);
    }
  }
}

}  // namespace baolero::music
