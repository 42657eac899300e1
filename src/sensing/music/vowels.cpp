#include <algorithm>
#include <cmath>
#include <vector>

#include "baolero/core/math.hpp"
#include "voice.hpp"

/// Analysis by synthesis. Each pair of first and second formants on a grid foretells the levels of
/// the harmonics, and votes for its nearest vowel by how well it does. Only the harmonics are
/// compared, so a high voice, whose formants fall between them, misleads it less than it does
/// linear prediction. Frequencies are those of a man's vocal tract.
namespace baolero::music {
namespace {

constexpr float tract_step_hz = 20;
constexpr std::size_t tract_steps = 160;
constexpr std::size_t most_harmonics = 64;

using TractCurve = std::array<float, tract_steps>;

struct Tract {
  TractCurve gains_db{};
  Visemes vowel{};
};

float resonance_db(float hz, float formant_hz, float width_hz) {
  const float ratio = hz / formant_hz;
  return -20 * std::log10(std::hypot(1 - ratio * ratio, ratio * width_hz / formant_hz));
}

Visemes vowel_near(float first_hz, float second_hz) {
  struct Home {
    std::size_t viseme;
    float first_hz, second_hz;
  };
  // The u of Japanese is much further forward than that of Spanish, and a has a wide range too.
  constexpr std::array<Home, 7> homes{{{0, 720, 1150},
                                       {0, 720, 1500},
                                       {1, 280, 2250},
                                       {2, 310, 820},
                                       {2, 320, 1300},
                                       {3, 440, 1950},
                                       {4, 490, 880}}};
  Visemes shares{};
  for (const Home& home : homes) {
    const Vec2 away = glm::log(Vec2(first_hz / home.first_hz, second_hz / home.second_hz)) / 0.17f;
    shares[home.viseme] = std::max(shares[home.viseme], std::exp(-glm::dot(away, away) / 2));
  }
  return shares;
}

std::vector<Tract> make_tracts() {
  std::vector<Tract> tracts;
  for (int row = 0; row < 12; ++row)
    for (int column = 0; column < 16; ++column) {
      const float first_hz = 240 * std::pow(1.13f, static_cast<float>(row));
      const float second_hz = 620 * std::pow(1.098f, static_cast<float>(column));
      Tract tract{.vowel = vowel_near(first_hz, second_hz)};
      if (second_hz < first_hz + 200 || std::ranges::max(tract.vowel) < 0.05f) continue;
      const float third_hz = std::max(2500.f, second_hz + 600);
      for (std::size_t i = 0; i < tract_steps; ++i) {
        const float hz = i * tract_step_hz;
        tract.gains_db[i] = resonance_db(hz, first_hz, 100) + resonance_db(hz, second_hz, 160) +
                            resonance_db(hz, third_hz, 450) + resonance_db(hz, 3500, 700) +
                            resonance_db(hz, 4500, 700);
      }
      // Breath and the room fill the valleys of a real voice.
      const float valley_db = std::ranges::max(tract.gains_db) - 24;
      for (float& gain_db : tract.gains_db)
        gain_db = 10 * std::log10(std::pow(10.f, gain_db / 10) + std::pow(10.f, valley_db / 10));
      tracts.push_back(tract);
    }
  return tracts;
}

struct Harmonic {
  std::size_t step = 0;  ///< In a `TractCurve`.
  float octave = 0;
  float level_db = 0;
  float weight = 0;
};

std::size_t read_harmonics(const VoiceFrame& frame, float scale, std::span<Harmonic> harmonics) {
  constexpr float usual_db_per_octave = -5;
  const float spacing = frame.pitch_hz / voice_bin_hz;
  std::size_t count = 0;
  for (Harmonic& harmonic : harmonics) {
    const float centre = (count + 1) * spacing;
    const float hz = centre * voice_bin_hz / scale;
    const std::size_t step = std::lround(hz / tract_step_hz);
    if (step >= tract_steps) break;
    const auto around = [&](const VoicePowers& powers) {
      return std::ranges::max(std::span(powers).subspan(std::lround(centre - 0.4f * spacing),
                                                        std::lround(0.8f * spacing) + 1));
    };
    const float power = around(frame.powers);
    const float noise = around(frame.noise);
    const float octave = std::log2(hz / 800);
    // The lowest harmonics tell more of the glottis and the microphone than of the mouth.
    harmonic = {
        step, octave, 10 * std::log10(power + 0.1f * noise) - usual_db_per_octave * octave,
        (0.15f + 0.85f * power / (power + 6 * noise)) * (0.1f + ramp(100, 280, hz)) / (hz + 500)};
    ++count;
  }
  return count;
}

/// The mean square of what is left once the loudness and a tilt are fitted.
float misfit_of(const Tract& tract, std::span<const Harmonic> harmonics) {
  constexpr float tilt_stiffness = 0.5f;
  float weights = 0;
  Vec2 mean(0);
  Vec3 products(0);
  for (const Harmonic& harmonic : harmonics) {
    const Vec2 point(harmonic.octave,
                     harmonic.level_db - harmonics[0].level_db - tract.gains_db[harmonic.step]);
    weights += harmonic.weight;
    mean += harmonic.weight * point;
    products += harmonic.weight * Vec3(point.x * point.x, point.x * point.y, point.y * point.y);
  }
  mean /= weights;
  products = products / weights - Vec3(mean.x * mean.x, mean.x * mean.y, mean.y * mean.y);
  return products.z - products.y * products.y / (products.x + tilt_stiffness);
}

}  // namespace

Visemes match_vowel(const VoiceFrame& frame, float formant_scale) {
  constexpr float sharpness = 6;
  static const std::vector<Tract> tracts = make_tracts();
  std::array<Harmonic, most_harmonics> room{};
  const auto harmonics = std::span(room).first(read_harmonics(frame, formant_scale, room));
  Visemes votes{};
  for (const Tract& tract : tracts) {
    const float likelihood = std::pow(10 / (misfit_of(tract, harmonics) + 4), sharpness);
    for (std::size_t i = 0; i < votes.size(); ++i) votes[i] += likelihood * tract.vowel[i];
  }
  const float sum = std::ranges::fold_left(votes, 1e-30f, std::plus());
  for (float& vote : votes) vote /= sum;
  return votes;
}

}  // namespace baolero::music
