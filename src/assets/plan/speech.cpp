#include "baolero/plan/speech.hpp"

#include <unicode/brkiter.h>
#include <unicode/uchar.h>

#include <algorithm>
#include <cmath>
#include <limits>
#include <memory>

#include "baolero/plan/reading.hpp"
#include "pronounce.hpp"
#include "respell.hpp"

namespace baolero {

namespace planning {
namespace {

/// Two lines of an upright picture. A Chinese character or an emoji is two columns wide.
constexpr int caption_columns = 52;
/// Three lines of a dialogue box in a wide picture, with room to spare.
constexpr int page_line_columns = 50;
constexpr int page_columns = 3 * page_line_columns;
constexpr float columns_read_per_s = 16;
constexpr float min_caption_s = 1.1f;
constexpr float caption_gap_s = 0.1f;

using Breaks = std::unique_ptr<icu::BreakIterator>;

/// Finds where the captions of a text end. Positions count its UTF-16 units.
class CaptionCutter {
 public:
  explicit CaptionCutter(std::string_view words) : text_(icu::UnicodeString::fromUTF8(words)) {
    for (int i = 0; i < text_.length(); ++i)
      if (u_iscntrl(text_[i]) && u_charType(text_[i]) == U_CONTROL_CHAR && text_[i] != '\n')
        text_.setCharAt(i, u' ');
    UErrorCode status = U_ZERO_ERROR;
    // With these suppressions, "Mr." ends no sentence.
    sentences_.reset(icu::BreakIterator::createSentenceInstance("en@ss=standard", status));
    lines_.reset(icu::BreakIterator::createLineInstance("zh@lb=strict", status));
    words_.reset(icu::BreakIterator::createWordInstance("zh", status));
    letters_.reset(icu::BreakIterator::createCharacterInstance("zh", status));
    for (const Breaks* breaks : {&sentences_, &lines_, &words_, &letters_})
      (*breaks)->setText(text_);
    columns_.resize(text_.length() + 1);
    for (int at = 0, end = 0; (end = letters_->next()) != icu::BreakIterator::DONE; at = end)
      std::fill(&columns_[at] + 1, &columns_[end] + 1,
                columns_[at] + columns_of(text_.char32At(at)));
  }

  std::vector<Utterance> cut() {
    std::vector<Utterance> captions;
    float time_s = 0;
    for (int from = 0, sentence = 0, to = 0; from < text_.length(); from = to) {
      if (from == sentence) sentence = sentence_end(from);
      to = caption_end(from, sentence, caption_columns);
      std::string text = trimmed_part(from, to);
      if (text.empty()) continue;
      const float duration_s = std::max({length_s(pronounce(text)) + closing_rest_s,
                                         width(from, to) / columns_read_per_s, min_caption_s});
      captions.push_back({std::move(text), time_s, duration_s});
      time_s += duration_s + caption_gap_s;
    }
    return captions;
  }

  /// Each takes as many of the parts that `caption_end` gives as it has room for.
  std::vector<std::string> pages() {
    std::vector<std::string> pages;
    int first = 0;
    int used = 0;
    const auto turn_at = [&](int at) {
      if (std::string text = trimmed_part(first, at); !text.empty())
        pages.push_back(std::move(text));
      first = at;
      used = 0;
    };
    for (int from = 0, sentence = 0, to = 0; from < text_.length(); from = to) {
      if (from == sentence) sentence = sentence_end(from);
      to = caption_end(from, sentence, page_columns);
      if (used + width(from, to) > page_columns || text_[from] == '\n') turn_at(from);
      if (text_[from] == '\n') continue;
      used += width(from, to);
      if (text_[to - 1] == '\n') used += page_line_columns - 1 - (used - 1) % page_line_columns;
    }
    turn_at(text_.length());
    return pages;
  }

 private:
  std::string trimmed_part(int from, int to) const {
    std::string text;
    return icu::UnicodeString(text_, from, to - from).trim().toUTF8String(text);
  }

  static int columns_of(UChar32 character) {
    const int width = u_getIntPropertyValue(character, UCHAR_EAST_ASIAN_WIDTH);
    return width == U_EA_WIDE || width == U_EA_FULLWIDTH || is_emoji(character) ? 2 : 1;
  }

  int width(int from, int to) const { return columns_[to] - columns_[from]; }

  /// The emoji after a sentence belong to it.
  int sentence_end(int from) {
    int end = sentences_->following(from);
    while (end < text_.length() && text_[end - 1] != '\n' &&
           (is_emoji(text_.char32At(end)) || u_isWhitespace(text_[end])))
      end = letters_->following(end);
    return end;
  }

  /// In columns: how far from an even cut it is worth going to avoid this place.
  int harm_of_cut(int at) {
    if (!lines_->isBoundary(at)) return 200;
    if (!words_->isBoundary(at) || is_emoji(text_.char32At(at))) return 60;
    const char16_t before = text_[text_[at - 1] == ' ' ? at - 2 : at - 1];
    const bool clause =
        u_hasBinaryProperty(before, UCHAR_TERMINAL_PUNCTUATION) || before == u'…' || before == u'—';
    if (clause) return 0;
    return text_[at - 1] == ' ' ? 26 : 34;
  }

  /// A sentence that is too long is cut into even parts, at its commas if it can be.
  int caption_end(int from, int sentence, int columns) {
    const int whole = width(from, sentence) - u_isWhitespace(text_[sentence - 1]);
    if (whole <= columns) return sentence;
    const int even = whole / ((whole + columns - 1) / columns);
    int best = sentence;
    int least = std::numeric_limits<int>::max();
    for (int at = letters_->following(from); at < sentence && width(from, at) <= columns;
         at = letters_->following(at)) {
      const int harm = harm_of_cut(at) + std::abs(width(from, at) - even);
      if (harm >= least) continue;
      least = harm;
      best = at;
    }
    return best;
  }

  icu::UnicodeString text_;
  Breaks sentences_, lines_, words_, letters_;
  std::vector<int> columns_;  ///< The width of all before each position.
};

/// With no space beside a newline or another space.
std::string single_spaced(std::string_view words) {
  const icu::UnicodeString text = icu::UnicodeString::fromUTF8(words);
  icu::UnicodeString tidy;
  bool spaced = false;
  for (const char16_t unit : std::u16string_view(text)) {
    if (unit != '\n' && (u_isWhitespace(unit) || u_charType(unit) == U_CONTROL_CHAR)) {
      spaced = true;
      continue;
    }
    if (spaced && unit != '\n' && tidy[tidy.length() - 1] != '\n') tidy += u' ';
    tidy += unit;
    spaced = false;
  }
  std::string utf8;
  return tidy.toUTF8String(utf8);
}

}  // namespace
}  // namespace planning

std::vector<Utterance> split_speech(std::string_view words) {
  return planning::CaptionCutter(words).cut();
}

std::vector<std::string> split_pages(std::string_view words) {
  return planning::CaptionCutter(planning::single_spaced(words)).pages();
}

}  // namespace baolero
