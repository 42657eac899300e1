#include "baolero/plan/reading.hpp"

#include <unicode/brkiter.h>
#include <unicode/normalizer2.h>
#include <unicode/uchar.h>
#include <unicode/uscript.h>

#include <algorithm>

#include "pronounce.hpp"
#include "respell.hpp"

namespace baolero {

namespace planning {
namespace {

constexpr std::string_view kana_voice_rules =
#include "kana_voice.rules.inc"
    ;

/// The least time for a letter, and that for each of a text with nothing to say, such as "……".
constexpr float brief_letter_s = 0.02f;
constexpr float mute_letter_s = 0.12f;

/// What is between words comes as the word before it ends.
std::vector<Pacing::Letter> pace_units(const icu::UnicodeString& text, float& length_s) {
  std::vector<Pacing::Letter> units;
  float time_s = settle_s;
  for (const Word& word : pronounce_words(text)) {
    units.resize(word.start, {time_s});
    if (word.after_pause) time_s += pause_s;
    const float word_s = planning::length_s(word.sounds);
    const int count = word.end - word.start;
    for (int i = 0; i < count; ++i)
      units.push_back({time_s + word_s * i / count, i == 0 && word.after_pause});
    time_s += word_s;
  }
  length_s = time_s - settle_s;
  units.resize(text.length(), {time_s});
  return units;
}

/// An engine would read out the names of most signs, and obeys "[[" and some control characters.
bool is_said(UChar32 character) {
  if (is_emoji(character) || u_hasBinaryProperty(character, UCHAR_DEFAULT_IGNORABLE_CODE_POINT))
    return false;
  const std::uint32_t kind = U_GET_GC_MASK(character);
  return (kind & (U_GC_L_MASK | U_GC_N_MASK | U_GC_MN_MASK | U_GC_MC_MASK | U_GC_SC_MASK)) != 0 ||
         u_hasBinaryProperty(character, UCHAR_TERMINAL_PUNCTUATION) ||
         (character < 0x10000 && std::u16string_view(u"'’-—%&+=").contains(character));
}

icu::UnicodeString plain_words(std::string_view text) {
  UErrorCode status = U_ZERO_ERROR;
  // A wide mark is about to become a narrow one, which ends a clause only before a space.
  static const Respeller spaced = compile_rules("([，；：！？．…]) > $1 ' ';");
  const icu::UnicodeString all = icu::Normalizer2::getNFKCInstance(status)->normalize(
      respelt(spaced, icu::UnicodeString::fromUTF8(text)), status);
  icu::UnicodeString kept;
  for (int at = 0; at < all.length(); at = all.moveIndex32(at, 1)) {
    const UChar32 character = all.char32At(at);
    kept += is_said(character) ? character : UChar32{' '};
  }
  return kept.trim();
}

/// With no dictionary of Japanese, a kanji's Chinese sound at least keeps the rhythm.
icu::UnicodeString without_kanji(const icu::UnicodeString& text) {
  static const Respeller bare = compile_rules(
      ":: NFD; :: [:M:] Remove; ng > n; x > sh; q > ch; zh > j; c } [^h] > ts; l > r;");
  icu::UnicodeString spelt;
  icu::UnicodeString last;
  for (int at = 0; at < text.length(); at = text.moveIndex32(at, 1)) {
    const UChar32 character = text.char32At(at);
    const bool kanji = script_of(character) == WritingSystem::han;
    if (kanji && character != repeat_mark) last = respelt(bare, pinyin_of(character));
    spelt += kanji ? last : icu::UnicodeString(character);
  }
  return spelt;
}

}  // namespace
}  // namespace planning

Pacing pace_letters(std::string_view text) {
  using namespace planning;
  const auto units = icu::UnicodeString::fromUTF8(text);
  float spoken_s = 0;
  const std::vector<Pacing::Letter> paced = pace_units(units, spoken_s);
  UErrorCode status = U_ZERO_ERROR;
  const std::unique_ptr<icu::BreakIterator> letters(
      icu::BreakIterator::createCharacterInstance("zh", status));
  letters->setText(units);
  Pacing pacing{.utterance_s = spoken_s + closing_rest_s};
  float free_s = 0;
  for (int at = 0, end = 0; (end = letters->next()) != icu::BreakIterator::DONE; at = end) {
    pacing.letters.push_back({std::max(paced[at].start_s, free_s), paced[at].after_pause});
    free_s = pacing.letters.back().start_s + (spoken_s > 0 ? brief_letter_s : mute_letter_s);
  }
  pacing.length_s = std::max(spoken_s + 3 * settle_s, free_s);
  return pacing;
}

Language language_of(std::string_view text) {
  using namespace planning;
  const auto units = icu::UnicodeString::fromUTF8(text);
  const auto has = [&](UScriptCode wanted) {
    return std::ranges::any_of(std::u16string_view(units), [&](char16_t unit) {
      UErrorCode status = U_ZERO_ERROR;
      return uscript_getScript(unit, &status) == wanted;
    });
  };
  if (has(USCRIPT_HIRAGANA) || has(USCRIPT_KATAKANA)) return Language::japanese;
  if (has(USCRIPT_HANGUL)) return Language::korean;
  if (has(USCRIPT_HAN) || is_pinyin(units)) return Language::chinese;
  return has(USCRIPT_CYRILLIC) ? Language::russian : Language::english;
}

SpeechText make_speech_text(std::string_view text, Language text_language) {
  using namespace planning;
  icu::UnicodeString words = plain_words(text);
  SpeechText sayable;
  if (pronounce_words(words).empty()) return sayable;
  if (text_language == Language::japanese) {
    static const Respeller rules = compile_rules(kana_voice_rules);
    const icu::UnicodeString spelt = without_kanji(words);
    sayable.guessed = spelt != words;
    words = respelt(rules, spelt);
  }
  words.toUTF8String(sayable.text);
  return sayable;
}

}  // namespace baolero
