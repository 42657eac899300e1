#include <algorithm>

#include "baolero/core/text.hpp"
#include "words.hpp"

namespace baolero::language {

namespace {

/// A sentence too long for a caption is cut at a comma, or else anywhere.
constexpr std::size_t long_bytes = 240;
constexpr std::size_t longest_bytes = 360;

bool is_one_of(const Word& word, std::string_view signs) {
  return word.is(Kind::mark) && signs.contains(word.atom.text);
}

bool ends_sentence(const Word& word) { return is_one_of(word, ".!?。\n"); }

/// An emoji or a bracket after the full stop belongs to the sentence before it.
std::size_t last_of_ending(std::span<const Word> words, std::size_t at) {
  while (at + 1 < words.size() && (words[at + 1].atom.script == CharacterClass::emoji ||
                                   is_one_of(words[at + 1], ".!?。\n)'~")))
    ++at;
  return at;
}

/// Marks the quotation marks round speech. Those round a title are not.
void find_speech(std::span<Word> words) {
  for (auto open = words.begin(); open != words.end(); ++open) {
    if (!is_one_of(*open, "\"“「『")) continue;
    const auto close = std::find_if(open + 1, words.end(),
                                    [](const Word& word) { return is_one_of(word, "\"”」』"); });
    if (close == words.end()) return;
    const bool introduced =
        open == words.begin() || open[-1].is(Kind::mark) || open[-1].sense.has("speaks");
    const bool speech = introduced || close[-1].is(Kind::mark);
    open->sense = close->sense = {speech ? Kind::quote : Kind::filler};
    open = close;
  }
}

}  // namespace

std::vector<Passage> passages_of(std::span<Word> words, std::string_view message) {
  find_speech(words);
  std::vector<Passage> passages;
  std::size_t first = 0;
  std::size_t from = 0;
  bool quoted = false;
  bool continues = false;
  const auto cut = [&](std::size_t end) {
    const auto part = words.subspan(first, end - first);
    const bool worded = std::ranges::any_of(
        part, [](const Word& word) { return word.atom.script != CharacterClass::mark; });
    if (!worded && end < words.size()) return;
    const std::size_t to = end < words.size() ? words[end].atom.begin : message.size();
    const std::string text(trimmed(printable(message.substr(from, to - from), ' ')));
    if (worded || passages.empty()) {
      passages.push_back({part, text, quoted, continues});
    } else {
      passages.back().text += text;
    }
    continues = !part.empty() && !ends_sentence(part.back());
    first = end;
    from = to;
  };
  for (std::size_t at = 0; at < words.size(); ++at) {
    if (words[at].is(Kind::quote)) {
      cut(quoted ? at + 1 : at);
      quoted = !quoted;
    } else if (ends_sentence(words[at])) {
      at = last_of_ending(words, at);
      if (!quoted || at + 1 == words.size() || !words[at + 1].is(Kind::quote)) cut(at + 1);
    } else if (words[at].atom.end - from >
               (words[at].is(Kind::mark) ? long_bytes : longest_bytes)) {
      cut(at + 1);
    }
  }
  if (first < words.size() || passages.empty()) cut(words.size());
  return passages;
}

std::vector<std::span<Word>> clauses_of(std::span<Word> words) {
  std::vector<std::span<Word>> clauses;
  for (auto from = words.begin(); from != words.end();) {
    // An emoji is a remark of its own, which no denial reaches.
    const bool emoji = from->atom.script == CharacterClass::emoji;
    const auto to = std::find_if(from, words.end(), [&](const Word& word) {
      return word.ends_clause() || (word.atom.script == CharacterClass::emoji) != emoji;
    });
    if (to != from) clauses.emplace_back(from, to);
    from = to == from ? to + 1 : to;
  }
  return clauses;
}

const Word* word_before(std::span<const Word> words, std::size_t at) {
  while (at-- > 0)
    if (!words[at].is(Kind::filler) && !words[at].is(Kind::determiner)) return &words[at];
  return nullptr;
}

}  // namespace baolero::language
