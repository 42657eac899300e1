#include <algorithm>
#include <array>
#include <cmath>
#include <map>
#include <random>
#include <tuple>

#include "baolero/core/math.hpp"
#include "baolero/music/tune.hpp"

namespace baolero {
namespace {

using Waveform = std::vector<float>;

/// A pitched voice, as a sum of harmonics, which cannot alias.
struct Instrument {
  float gain;
  int harmonics;
  float even_share;  ///< 0 is hollow, like a square wave, and 1 is full, like a saw.
  float attack_s;
  float decay_s;    ///< Of the fundamental.
  float dulling_s;  ///< Each harmonic dies this much faster than the one below it.
  float release_s;
  float detune;  ///< Of two copies, one up and one down, as a share of the pitch.
};

/// In the order of `Voice`, from the bass on.
constexpr std::array<Instrument, 4> patches{{{0.26f, 10, 0.8f, 0.004f, 0.8f, 0.5f, 0.03f, 0},
                                             {0.1f, 8, 0.9f, 0.002f, 0.4f, 0.5f, 0.08f, 0.001f},
                                             {0.045f, 12, 1, 0.04f, 4, 12, 0.15f, 0.004f},
                                             {0.15f, 9, 0.3f, 0.006f, 1.2f, 2.5f, 0.06f, 0.0015f}}};

Waveform play_pitch(const Instrument& patch, int pitch, float held_s, float rate) {
  Waveform wave(static_cast<std::size_t>((held_s + patch.release_s) * rate));
  const double hertz = 440 * std::exp2((pitch - 69) / 12.);
  for (int harmonic = 1; harmonic <= patch.harmonics && hertz * harmonic < 0.45 * rate;
       ++harmonic) {
    const double kept = std::exp(-(1 / patch.decay_s + (harmonic - 1) / patch.dulling_s) / rate);
    for (const auto& [side, share] : {std::pair(1., 0.7), {-1., 0.3}}) {
      const double turn = 2 * pi * hertz * harmonic * (1 + side * patch.detune) / rate;
      const double cosine = kept * std::cos(turn);
      const double sine = kept * std::sin(turn);
      double x = share * patch.gain * (harmonic % 2 == 0 ? patch.even_share : 1) / harmonic;
      double y = 0;
      for (float& sample : wave) {
        sample += static_cast<float>(y);
        const double turned = x * cosine - y * sine;
        y = x * sine + y * cosine;
        x = turned;
      }
    }
  }
  for (std::size_t i = 0; i < wave.size(); ++i) {
    const float time_s = static_cast<float>(i) / rate;
    wave[i] *= ramp(0, patch.attack_s, time_s) * (1 - ramp(0, patch.release_s, time_s - held_s));
  }
  return wave;
}

/// A skin whose pitch falls, and noise with its low end taken out.
struct Drum {
  float skin_gain;
  float from_hz;
  float to_hz;
  float skin_decay_s;
  float noise_gain;
  float noise_above_hz;
  float noise_decay_s;
};

/// In the order of `Voice`.
constexpr std::array<Drum, 4> drums{{{0.6f, 170, 50, 0.09f, 0.12f, 1000, 0.005f},
                                     {0.22f, 260, 180, 0.045f, 0.42f, 700, 0.06f},
                                     {0, 0, 0, 0.001f, 0.5f, 5000, 0.022f},
                                     {0, 0, 0, 0.001f, 0.26f, 2800, 0.4f}}};

Waveform play_drum(const Drum& drum, float rate) {
  const float length_s = 5 * std::max(drum.skin_decay_s, drum.noise_decay_s);
  Waveform wave(static_cast<std::size_t>(length_s * rate));
  std::minstd_rand random(1);  // NOLINT(bugprone-random-generator-seed): it must repeat.
  const float follow = 1 - std::exp(-2 * pi * drum.noise_above_hz / rate);
  float phase = 0;
  float low = 0;
  for (std::size_t i = 0; i < wave.size(); ++i) {
    const float time_s = static_cast<float>(i) / rate;
    phase += 2 * pi * std::lerp(drum.to_hz, drum.from_hz, std::exp(-time_s / 0.025f)) / rate;
    const float white =
        2 * static_cast<float>(random()) / static_cast<float>(std::minstd_rand::max()) - 1;
    low += follow * (white - low);
    wave[i] = (drum.skin_gain * std::sin(phase) * std::exp(-time_s / drum.skin_decay_s) +
               drum.noise_gain * (white - low) * std::exp(-time_s / drum.noise_decay_s)) *
              (1 - ramp(0.8f * length_s, length_s, time_s));
  }
  return wave;
}

/// A small room: a few dull echoes that feed themselves.
void add_room(Waveform& mix, float rate) {
  const Waveform dry = mix;
  for (const float delay_s : {0.0297f, 0.0371f, 0.0411f, 0.0437f}) {
    Waveform line(static_cast<std::size_t>(delay_s * rate) + 1);
    float dull = 0;
    float before = 0;
    for (std::size_t i = 0, at = 0; i < mix.size(); ++i, at = at + 1 < line.size() ? at + 1 : 0) {
      dull += 0.4f * (line[at] - dull);
      // The bass stays dry, and the offset keeps the tail from denormal numbers.
      before += 2 * pi * 300 / rate * (dry[i] + 1e-9f - before);
      line[at] = dry[i] - before + 0.65f * dull + 1e-9f;
      mix[i] += 0.06f * dull;
    }
  }
}

}  // namespace

std::vector<float> render_tune(const Tune& tune, int sample_rate) {
  const auto rate = static_cast<float>(sample_rate);
  Waveform mix(std::llround(tune.duration_s() * sample_rate));
  std::map<std::tuple<Voice, int, long>, Waveform> played;
  for (const Note& note : tune.notes) {
    const double start_s = tune.seconds(note.start_beats);
    const auto voice = static_cast<std::size_t>(note.voice);
    const bool drum = voice < drums.size();
    const double held_s = 0.92 * (tune.seconds(note.start_beats + note.length_beats) - start_s);
    const long held_cs = drum ? 0 : std::lround(100 * held_s);
    Waveform& wave = played[{note.voice, note.pitch, held_cs}];
    if (wave.empty())
      wave = drum ? play_drum(drums[voice], rate)
                  : play_pitch(patches[voice - drums.size()], note.pitch, held_cs / 100.f, rate);
    const std::size_t first = std::llround(start_s * sample_rate);
    for (std::size_t i = 0; i < wave.size() && first + i < mix.size(); ++i)
      mix[first + i] += note.volume * wave[i];
  }
  add_room(mix, rate);
  // Peaks are rounded off below full scale, and the end fades so that it does not click.
  for (std::size_t i = 0; i < mix.size(); ++i) {
    const float driven = 1.4f * mix[i];
    mix[i] = 0.95f * driven / std::sqrt(1 + driven * driven) *
             std::min(1.f, static_cast<float>(mix.size() - i) / (0.02f * rate));
  }
  return mix;
}

}  // namespace baolero
