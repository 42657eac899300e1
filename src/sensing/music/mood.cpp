#include <algorithm>
#include <cmath>
#include <numeric>

#include "heard_beat.hpp"
#include "onsets.hpp"

namespace baolero::music {
namespace {

/// From 0 at `low` to 1 at `high`.
float share_between(float low, float high, float value) {
  return std::clamp((value - low) / (high - low), 0.f, 1.f);
}

float amplitude_db(float amplitude) { return 20 * std::log10(amplitude + 1e-9f); }

/// The best correlation with a key of this profile, on any tonic.
float key_fit(const Twelve& chroma, const Twelve& profile) {
  const auto standardised = [](Twelve values) {
    const float mean = std::reduce(values.begin(), values.end()) / 12;
    for (float& value : values) value -= mean;
    const float power = std::transform_reduce(values.begin(), values.end(), values.begin(), 1e-12f);
    for (float& value : values) value /= std::sqrt(power);
    return values;
  };
  const Twelve heard = standardised(chroma);
  Twelve key = standardised(profile);
  float best = -1;
  for (int tonic = 0; tonic < 12; ++tonic) {
    best = std::max(best, std::transform_reduce(heard.begin(), heard.end(), key.begin(), 0.f));
    std::ranges::rotate(key, key.begin() + 1);
  }
  return best;
}

/// From 0 for a minor key to 1 for a major one, by Krumhansl and Kessler's profiles.
float majorness(const Twelve& chroma) {
  constexpr Twelve major_key{6.35f, 2.23f, 3.48f, 2.33f, 4.38f, 4.09f,
                             2.52f, 5.19f, 2.39f, 3.66f, 2.29f, 2.88f};
  constexpr Twelve minor_key{6.33f, 2.68f, 3.52f, 5.38f, 2.60f, 3.53f,
                             2.54f, 4.75f, 3.98f, 2.69f, 3.34f, 3.17f};
  return share_between(-0.2f, 0.2f, key_fit(chroma, major_key) - key_fit(chroma, minor_key));
}

}  // namespace

Mood mood_of(std::span<const HeardBeat> beats) {
  if (beats.empty()) return {};
  HeardBeat mean;
  const float share = 1 / static_cast<float>(beats.size());
  for (const HeardBeat& heard : beats) {
    for (std::size_t i = 0; i < 12; ++i) {
      mean.chroma[i] += share * heard.chroma[i];
      mean.magnitudes[i] += share * heard.magnitudes[i];
    }
    mean.flux += share * heard.flux;
  }
  const float loudness = loudness_of(mean.magnitudes);
  const float treble = (mean.magnitudes[9] + mean.magnitudes[10]) / 2;  // From 2.4 to 6.8 kHz.
  const float loud = share_between(-10, 16, amplitude_db(loudness));
  const float busy = share_between(0.01f, 0.06f, mean.flux);
  const float bright = share_between(-24, -6, amplitude_db(treble) - amplitude_db(loudness));
  const float fast = share_between(70, 150, tempo_of(beats));
  return {.energy = 0.35f * loud + 0.35f * busy + 0.2f * bright + 0.1f * fast,
          .valence = 0.5f * majorness(mean.chroma) + 0.3f * fast + 0.2f * bright};
}

}  // namespace baolero::music
