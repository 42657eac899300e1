#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "baolero/core/result.hpp"

/// A small synthesiser, for our own music and for tests. data/tunes/demo.json explains the format.
namespace baolero {

enum class Voice : unsigned char { kick, snare, hat, crash, bass, keys, pad, lead };

struct Note {
  Voice voice = Voice::kick;
  double start_beats = 0;
  double length_beats = 0;
  int pitch = 0;  ///< A MIDI note number. Drums have none.
  float volume = 1;
};

struct Tune {
  double tempo_bpm = 120;
  double speed_up = 1;  ///< The final tempo divided by the first. The tempo changes evenly.
  int beats_per_bar = 4;
  int bars = 0;
  std::vector<Note> notes;

  /// Converts a position in beats to seconds.
  double seconds(double beats) const;
  double duration_s() const { return seconds(bars * beats_per_bar); }
};

/// Parses a tune. `form` lists the parts to play in order; if empty, the tune's own order is used.
Result<Tune> parse_tune(std::string_view json, std::span<const std::string> form = {});

/// Synthesises mono samples that never clip. The result is deterministic.
std::vector<float> render_tune(const Tune& tune, int sample_rate);

/// The bytes of a 16-bit mono WAV file.
std::string encode_wav(std::span<const float> samples, int sample_rate);

/// Our own piece: 12 bars at 120 beats a minute, of opening, verse, break, chorus and finish.
Tune demo_tune(std::span<const std::string> form = {});
std::string demo_tune_wav();

}  // namespace baolero
