#include "spectrum.hpp"

#include <algorithm>
#include <bit>
#include <cassert>
#include <cmath>
#include <cstdint>
#include <numbers>
#include <utility>
#include <vector>

namespace baolero::music {
namespace {

// BeatNet heard 22,050 Hz through a window of 1411 samples. Ours is as long in time, so its bins
// are as far apart, and it is a size that the FFT is fast at.
constexpr int trained_window = 1411;
constexpr double trained_rate = 22050;
constexpr int bin_count = trained_window / 2;

constexpr std::array group_edges{0, 3, 6, 10, 16, 24, 36, 50, 66, 84, 102, 120, band_count};
constexpr std::array flux_edges{0, 10, 45, 93, band_count};

/// Triangles between neighbouring centres, each of unit area, as madmom makes them.
struct Filterbank {
  /// Within a band's centre bin and the next one's, weights fall for one and rise for the other.
  std::vector<int> centres;
  std::array<float, bin_count> falling{};
  std::array<float, bin_count> rising{};
  std::array<float, window_samples> window{};
  std::vector<std::pair<int, Twelve>> pitch_classes;  ///< For each band in the range of chords.
  Twelve flat{};

  Filterbank() {
    for (int i = 0; i < window_samples; ++i)
      window[i] =
          static_cast<float>(std::pow(std::sin(std::numbers::pi * i / (window_samples - 1)), 2) *
                             trained_window / window_samples);
    for (int quarter_tone = -92; quarter_tone <= 126; ++quarter_tone) {
      const double bin = 440 * std::exp2(quarter_tone / 24.) * 2 * bin_count / trained_rate;
      const int centre = std::min(static_cast<int>(std::lround(bin)), bin_count - 1);
      if (centres.empty() || centre > centres.back()) centres.push_back(centre);
    }
    assert(centres.size() == band_count + 2);
    for (int band = 0; band < band_count; ++band) {
      add_triangle(centres[band], centres[band + 1], centres[band + 2]);
      add_pitch(band, centres[band + 1] * trained_rate / trained_window);
    }
  }

  void add_triangle(int low, int centre, int high) {
    const float peak = 2.f / static_cast<float>(high - low);
    for (int bin = low; bin < centre; ++bin) rising[bin] = peak * (bin - low) / (centre - low);
    for (int bin = centre; bin < high; ++bin) falling[bin] = peak * (high - bin) / (high - centre);
  }

  void add_pitch(int band, double hertz) {
    if (hertz <= 150 || hertz >= 2500) return;
    Twelve& shares = pitch_classes.emplace_back(band, Twelve{}).second;
    for (int pitch = 0; pitch < 12; ++pitch) {
      const double off = std::remainder(12 * std::log2(hertz / 440) - pitch, 12);
      shares[pitch] = static_cast<float>(std::max(0., 1 - std::abs(off)));
      flat[pitch] += shares[pitch];
    }
  }
};

const Filterbank& filterbank() {
  static const Filterbank bank;
  return bank;
}

/// Within 1e-6, for values from 1 up, and with no call to stop the vectoriser.
inline float quick_log10(float value) {
  const auto bits = std::bit_cast<std::int32_t>(value);
  const std::int32_t exponent = (bits - std::bit_cast<std::int32_t>(0.70710678f)) >> 23;
  const auto mantissa = std::bit_cast<float>(bits - (exponent << 23));
  const float z = (mantissa - 1) / (mantissa + 1);
  const float natural = z * (2 + z * z * (2.f / 3 + z * z * (2.f / 5 + z * z * (2.f / 7))));
  return (natural +
          static_cast<float>(exponent) * std::numbers::ln2_v<float>)*std::numbers::log10e_v<float>;
}

template <std::size_t Edges>
inline auto group_means(const float* bands, const std::array<int, Edges>& edges) {
  std::array<float, Edges - 1> means{};
#pragma GCC unroll 12
  for (std::size_t group = 0; group < means.size(); ++group) {
    for (int band = edges[group]; band < edges[group + 1]; ++band) means[group] += bands[band];
    means[group] /= static_cast<float>(edges[group + 1] - edges[group]);
  }
  return means;
}

BAOLERO_WIDE void apply_window(const float* samples, const float* window,
                               float* __restrict shaped) {
  for (int i = 0; i < window_samples; ++i) shaped[i] = samples[i] * window[i];
}

BAOLERO_WIDE Frame measure_bands(const Filterbank& bank, const float* bins, float gain, bool begun,
                                 Bands& bands) {
  std::array<float, bin_count> heights;
  for (std::size_t bin = 0; bin < bin_count; ++bin)
    heights[bin] = std::sqrt(bins[2 * bin] * bins[2 * bin] + bins[2 * bin + 1] * bins[2 * bin + 1]);
  std::array<float, band_count + 2> sums{};  // With a spare at each end.
  for (int gap = 0; gap <= band_count; ++gap) {
    float below = 0;
    float above = 0;
    for (int bin = bank.centres[gap]; bin < bank.centres[gap + 1]; ++bin) {
      below += heights[bin] * bank.falling[bin];
      above += heights[bin] * bank.rising[bin];
    }
    sums[gap] += below;
    sums[gap + 1] = above;
  }
  for (int band = 0; band < band_count; ++band) {
    const float level = quick_log10(1 + gain * sums[band + 1]);
    bands[band_count + band] = std::max(0.f, level - bands[band]) * static_cast<float>(begun);
    bands[band] = level;
  }
  Frame frame{.levels = group_means(bands.data(), group_edges),
              .rises = group_means(&bands[band_count], group_edges),
              .flux = group_means(&bands[band_count], flux_edges),
              .magnitudes = group_means(&sums[1], group_edges)};
  for (const auto& [band, shares] : bank.pitch_classes)
    for (int pitch = 0; pitch < 12; ++pitch) frame.chroma[pitch] += bands[band] * shares[pitch];
  for (int group = 0; group < 12; ++group)
    frame.level += frame.levels[group] * (group_edges[group + 1] - group_edges[group]) / band_count;
  return frame;
}

}  // namespace

Frame Spectrum::next(std::span<const float, window_samples> samples, float gain) {
  const Filterbank& bank = filterbank();
  apply_window(samples.data(), bank.window.data(), fft_.samples().data());
  return measure_bands(bank, fft_.transform().data(), gain, std::exchange(begun_, true), bands_);
}

const Twelve& flat_chroma() { return filterbank().flat; }

}  // namespace baolero::music
