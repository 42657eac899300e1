#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

/// Prepares text for a typewriter effect and for a speech engine.
namespace baolero {

/// Splits text into pages for a dialogue box: at blank lines, or else between sentences if it can.
/// Each run of spaces and control characters, other than newlines, becomes one space.
std::vector<std::string> split_pages(std::string_view words);

/// The timing of a text's letters when it is spoken at an easy pace, from time 0.
struct Pacing {
  struct Letter {
    float start_s = 0;
    bool after_pause = false;
  };

  std::vector<Letter> letters;  ///< One for each grapheme cluster, in rising order.
  float length_s = 0;
  /// The duration to give an `Utterance` so that its lip sync keeps time with these letters.
  float utterance_s = 0;
};

Pacing pace_letters(std::string_view text);

enum class Language : std::uint8_t { english, chinese, japanese, korean, russian };

/// Guesses a text's language from its writing system. Any kana mean Japanese; pinyin is Chinese.
Language language_of(std::string_view text);

/// Text that has been cleaned for a speech engine.
struct SpeechText {
  /// The text without emoji, markup or control characters. Empty if there is nothing to say.
  std::string text;
  bool guessed = false;  ///< It had kanji, which were given their Chinese sounds.
};

SpeechText make_speech_text(std::string_view text, Language text_language);

}  // namespace baolero
