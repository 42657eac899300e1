#pragma once

#include <unicode/unistr.h>

#include <cstdint>
#include <string_view>
#include <vector>

#include "baolero/rig/face.hpp"

namespace baolero::planning {

/// A stretch of speech, as it looks from outside.
struct Sound {
  enum class Kind : std::uint8_t {
    shaped,  ///< The mouth passes through its shape.
    inner,   ///< A consonant of the tongue, for which the mouth narrows between its neighbours.
    shut,    ///< The lips stay together, for m, b, p or a pause.
  };

  Kind kind = Kind::shut;
  float length_s = 0;
  FaceWeights mouth;
};

/// A word, a Chinese character, a digit or a run of kana. Positions count UTF-16 units.
struct Word {
  int start = 0;
  int end = 0;
  bool after_pause = false;
  std::vector<Sound> sounds;
};

/// Those that have any sound.
std::vector<Word> pronounce_words(const icu::UnicodeString& text);

/// The sounds of a text at an easy pace, with no pause at either end. Emoji and signs have none.
std::vector<Sound> pronounce(std::string_view text);

float length_s(const std::vector<Sound>& sounds);

inline constexpr float pause_s = 0.28f;
/// The lips take this long to part at the start, and to meet at the end and round a pause.
inline constexpr float settle_s = 0.05f;
/// The mouth rests for this long at the end of an utterance.
inline constexpr float closing_rest_s = 0.35f;

}  // namespace baolero::planning
