#pragma once

#include <algorithm>
#include <cmath>

#include "frame.hpp"

/// What is read from each frame with no model and no view of the future.
namespace baolero::music {

/// Spectral flux in four bands, each above its local mean and over its running RMS, so that a
/// quiet hi-hat has as much of a say as a loud drum.
class FluxVoter {
 public:
  /// From 0 to 1.
  float next(const Frame& frame) {
    const auto& usual = means_.add(frame.flux);
    std::array<float, 4> excess{};
    std::array<float, 4> squares{};
    for (std::size_t band = 0; band < excess.size(); ++band) {
      excess[band] = std::max(0.f, frame.flux[band] - usual[band]);
      squares[band] = excess[band] * excess[band];
    }
    const auto& powers = powers_.add(squares);
    float sum = 0;
    for (std::size_t band = 0; band < excess.size(); ++band)
      sum += excess[band] / std::sqrt(powers[band] + 1e-6f);
    return std::min(1.f, sum / 24);
  }

 private:
  RunningMeans<4> means_{25};
  RunningMeans<4> powers_{250};
};

/// Finds the dips that speech has between its words.
class PauseFinder {
 public:
  /// 1 in a pause, or else 0.
  float next(const Frame& frame) { return frame.level < 0.5f * level_.add(frame.level) ? 1 : 0; }

 private:
  RunningMean level_{50};
};

/// A caller's samples may be anything, and one infinity would spoil every mean for good.
inline float sane_sample(float sample) { return std::abs(sample) <= 1000 ? sample : 0; }

inline bool is_audible(const Frame& frame) { return frame.level > 0.01f; }

/// The mean strength of beats that counts as music. Sound with pauses needs more.
inline float least_strength(float pause_share) { return pause_share > 0.08f ? 0.35f : 0.24f; }

/// The gain that brings a quiet recording up to the level that the networks know.
inline float boost_for(float loudest_rms) {
  constexpr float wanted_rms = 0.1f;
  constexpr float most_gain = 100;
  return wanted_rms / std::clamp(loudest_rms, wanted_rms / most_gain, wanted_rms);
}

/// Linear in the amplitude. A mean of roots, so that the bass does not drown the rest.
inline float loudness_of(const Twelve& magnitudes) {
  float roots = 0;
  for (const float magnitude : magnitudes) roots += std::sqrt(magnitude) / 12;
  return roots * roots;
}

}  // namespace baolero::music
