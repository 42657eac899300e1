#include "voice.hpp"

#include <algorithm>
#include <numeric>
#include <tuple>

#include "baolero/core/math.hpp"

namespace baolero::music {
namespace {

/// A bin's power in the noise of 16-bit sound, below which nothing is a voice.
constexpr float faintest_power = 3e-8f;

constexpr std::size_t voice_bin(float hz) { return static_cast<std::size_t>(hz / voice_bin_hz); }

/// The low end counts less, since a closed mouth hums there too.
float vowel_power(const VoicePowers& powers) {
  float sum = faintest_power;
  for (std::size_t bin = voice_bin(160); bin < voice_bin(3800); ++bin) {
    const auto square = static_cast<float>(bin * bin);
    sum += powers[bin] * square / (square + voice_bin(500) * voice_bin(500));
  }
  return sum;
}

float hiss_power(const VoicePowers& powers) {
  return std::ranges::fold_left(std::span(powers).subspan(voice_bin(3800)), 0.f, std::plus());
}

}  // namespace

VoiceAnalyser::VoiceAnalyser() {
  for (std::size_t i = 0; i < voice_window; ++i) {
    // Hann's window, and its autocorrelation as Boersma (1993) gives it.
    const float share = static_cast<float>(i) / voice_window;
    const float cosine = std::cos(2 * pi * share);
    taper_[i] = (1 - cosine) / 2;
    taper_correlation_[i] = (1 - share) * (2 + cosine) / 3 + std::sin(2 * pi * share) / (2 * pi);
  }
  older_minimum_.fill(std::numeric_limits<float>::max());
  minima_.fill(older_minimum_);
}

const VoiceFrame& VoiceAnalyser::next(std::span<const float, voice_window> samples) {
  std::ranges::fill(fft_.samples(), 0);
  std::ranges::transform(samples, taper_, fft_.samples().begin(), std::multiplies());
  const auto bins = fft_.transform();
  for (std::size_t i = 0; i < frame_.powers.size(); ++i)
    frame_.powers[i] = bins[2 * i] * bins[2 * i] + bins[2 * i + 1] * bins[2 * i + 1];
  follow_noise();
  for (std::size_t i = 0; i < frame_.powers.size(); ++i)
    frame_.powers[i] = std::max(frame_.powers[i] - frame_.noise[i], 0.f);

  const float vowel = vowel_power(frame_.powers);
  frame_.loudness_db = 10 * std::log10(vowel);
  frame_.above_noise_db = frame_.loudness_db - 10 * std::log10(vowel_power(frame_.noise));
  frame_.hisses = hiss_power(frame_.powers) > std::max(2 * vowel, 8 * hiss_power(frame_.noise));
  find_pitch();
  return frame_;
}

/// Minimum statistics (Martin, 2001): speech leaves each frequency alone now and then.
void VoiceAnalyser::follow_noise() {
  constexpr std::size_t span_frames = 50;
  constexpr std::size_t settling_frames = 6;
  constexpr float mean_over_minimum = 3;
  VoicePowers& minimum = minima_[frames_ / span_frames % minima_.size()];
  if (frames_ % span_frames == 0) {
    minimum.fill(std::numeric_limits<float>::max());
    older_minimum_ = minimum;
    for (const VoicePowers& older : minima_)
      for (std::size_t i = 0; i < older.size(); ++i)
        older_minimum_[i] = std::min(older_minimum_[i], older[i]);
  }
  const float rate = std::max(0.2f, 1 / static_cast<float>(++frames_));
  for (std::size_t i = 0; i < minimum.size(); ++i) {
    smoothed_[i] += rate * (frame_.powers[i] + faintest_power - smoothed_[i]);
    minimum[i] = frames_ <= settling_frames ? smoothed_[i] : std::min(minimum[i], smoothed_[i]);
    frame_.noise[i] = mean_over_minimum * std::min(minimum[i], older_minimum_[i]);
  }
}

/// By the autocorrelation of a flattened spectrum, so that no one resonance passes for a pitch.
void VoiceAnalyser::find_pitch() {
  constexpr std::size_t shortest = listening_rate / 600;
  constexpr std::size_t longest = listening_rate / 70;
  constexpr std::size_t reach_bins = voice_bin(200);
  const auto spectrum = fft_.samples();
  std::ranges::fill(spectrum, 0);
  VoicePowers sums{};
  std::partial_sum(frame_.powers.rbegin(), frame_.powers.rend(), sums.rbegin());
  for (std::size_t bin = voice_bin(80); bin < voice_bin(2400); ++bin) {
    const float around = sums[bin - std::min(bin, reach_bins)] - sums[bin + reach_bins];
    spectrum[bin] = frame_.powers[bin] / std::pow(around + reach_bins * frame_.noise[bin], 0.75f);
  }
  const auto bins = fft_.transform();
  const auto at = [&](std::size_t lag) {
    return bins[2 * lag] / ((bins[0] + 1e-9f) * taper_correlation_[lag]);
  };
  frame_.periodicity = 0;
  frame_.pitch_hz = 0;
  for (std::size_t lag = shortest; lag <= longest; ++lag) {
    const auto [before, peak, after] = std::tuple(at(lag - 1), at(lag), at(lag + 1));
    // To make up in full for the taper would find long periods in noise.
    const float height = peak * std::min(taper_correlation_[lag] / 0.6f, 1.f);
    // Every multiple of a period is a period too, so a longer one must be clearly better.
    if (peak <= before || peak < after || height <= 1.12f * frame_.periodicity) continue;
    frame_.periodicity = height;
    frame_.pitch_hz = listening_rate / (lag + (after - before) / (2 * (2 * peak - before - after)));
  }
}

}  // namespace baolero::music
