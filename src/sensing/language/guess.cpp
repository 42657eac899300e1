
#include "dictionaries.hpp"
#include "words.hpp"

namespace baolero::language {

namespace {

std::vector<std::string_view> characters_of(std::string_view text) {
  std::vector<std::string_view> characters;
  for (; !text.empty(); text.remove_prefix(characters.back().size()))
    characters.push_back(first_character(text));
  return characters;
}

bool is_unknown(const Word& word) { return !word.known && word.is(Kind::filler); }

bool introduces_place(const Word* word) {
  if (!word) return false;
  const bool travels = word->is(Kind::act, "walk") || word->is(Kind::act, "run");
  return word->is(Kind::marker, "at") || word->sense.get("needs") == "place" ||
         (travels && word->chinese());
}

/// After one of these comes a verb, though the word is more often a noun: "let's paint".
bool introduces_verb(const Word& word) {
  return word.sense.has("subject") || word.sense.has("please") || word.atom.text.ends_with("to") ||
         (word.is(Kind::denial) && word.atom.text != "no");
}

bool opens_clause(std::span<const Word> words, std::size_t at) {
  return at == 0 || words[at - 1].is(Kind::mark) ||
         words[at - 1].atom.script == CharacterClass::emoji;
}

/// A noun with a capital is a name, unless it only begins a sentence or is part of a shout.
std::optional<Sense> as_name(std::span<const Word> words, std::size_t at, bool common,
                             Dictionaries& dictionaries) {
  const Atom& atom = words[at].atom;
  const Word* next = at + 1 < words.size() ? &words[at + 1] : nullptr;
  if (!atom.capital || (next && next->atom.capital && !next->is_someone())) return std::nullopt;
  auto noun = dictionaries.as_noun(atom);
  if (noun && noun->kind == Kind::elsewhere) return noun;
  const bool first = opens_clause(words, at);
  const bool acts = next && (next->is_verb() || next->is_someone());
  if (noun && (common || (first && !acts))) return std::nullopt;
  const Word* before = word_before(words, at);
  if (introduces_place(before) && before->atom.text != "of" && before->atom.text != "about")
    return Sense{Kind::elsewhere};
  if (first && dictionaries.as_verb(atom)) return std::nullopt;
  return Sense{Kind::person, "", {{"name", ""}}};
}

Sense guess_english(std::span<const Word> words, std::size_t at, Dictionaries& dictionaries) {
  const Atom& atom = words[at].atom;
  const std::string tag = dictionaries.english_tag(atom.text);
  const bool noun = tag.empty() || tag.starts_with("NN");
  if (noun)
    if (const auto name = as_name(words, at, !tag.empty(), dictionaries)) return *name;
  const bool determined =
      at > 0 && (words[at - 1].is(Kind::determiner) || words[at - 1].sense.has("owner"));
  const bool inflected = atom.text.ends_with("ed") || atom.text.ends_with("ing");
  const bool verb =
      tag.starts_with("VB") || (noun && (inflected || (at > 0 && introduces_verb(words[at - 1]))));
  const bool subject =
      opens_clause(words, at) && at + 1 < words.size() && words[at + 1].is(Kind::be);
  if (verb && !determined && !subject)
    if (const auto sense = dictionaries.as_verb(atom)) return *sense;
  if (!noun || atom.text.size() < 3) return {};
  if (const auto sense = dictionaries.as_noun(atom)) return *sense;
  return dictionaries.as_verb(atom).value_or(Sense{});
}

/// A Chinese compound is a kind of what its last character names, as 啜泣 is of 泣.
const Sense* by_root(std::string_view word, std::string_view tag) {
  const auto& roots = own_lexicon().roots;
  const auto characters = characters_of(word);
  const bool idiom = characters.size() == 4;
  if (word.contains("不") || word.contains("无") || (tag.starts_with('n') && idiom)) return nullptr;
  for (const std::string_view character : std::span(characters).last(idiom ? 4 : 1))
    if (const auto found = roots.find(character); found != roots.end()) return found->second;
  return nullptr;
}

bool introduces_pastime(const Word& word) {
  return word.is(Kind::set) || word.is(Kind::elsewhere) || word.is(Kind::link) ||
         word.sense.has("together");
}

Sense guess_chinese(std::span<const Word> words, std::size_t at, Dictionaries& dictionaries) {
  const std::string& text = words[at].atom.text;
  const std::string tag = dictionaries.chinese_tag(text);
  if (const Sense* sense = by_root(text, tag)) return *sense;
  const bool single = first_character(text) == text;
  const Word* before = word_before(words, at);
  const bool counted =
      at > 0 && (words[at - 1].is(Kind::determiner) || words[at - 1].is(Kind::marker, "object"));
  if (tag == "v" || (tag == "vn" && !counted)) {
    // A lone character is more often a scrap of something else, unless someone does it.
    const bool done = at > 0 && (words[at - 1].is_someone() || words[at - 1].is(Kind::link));
    const bool scrap = single && (!done || own_lexicon().suffixes.contains(text));
    return {scrap || text.contains("不") || text.starts_with("没") ? Kind::filler : Kind::deed};
  }
  if (!tag.starts_with('n') || text.ends_with("的")) return {};
  // jieba takes many a pastime for a noun, but what ends "在海边冲浪" is done.
  const bool last = at + 1 == words.size() || words[at + 1].is(Kind::mark);
  if (last && !single && at > 0 && introduces_pastime(words[at - 1])) return {Kind::deed};
  if (introduces_place(before) && !single && !counted) return {Kind::elsewhere};
  const bool handled = before && (before->sense.has("handles") || before->sense.has("uses") ||
                                  before->sense.has("carries"));
  const bool handed =
      before && before->is_someone() && at > 1 && words[at - 2].sense.has("handles");
  return {counted || handled || handed ? Kind::thing : Kind::filler};
}

/// How many words from `at` make a Chinese name: a surname and one or two characters more.
std::size_t name_size(std::span<const Word> words, std::size_t at, Dictionaries& dictionaries) {
  const Lexicon& lexicon = own_lexicon();
  if (!lexicon.surnames.contains(first_character(words[at].atom.text))) return 0;
  if (at > 0 && words[at - 1].is(Kind::determiner)) return 0;
  std::string name;
  std::size_t size = 0;
  for (; at + size < words.size(); ++size) {
    const Word& word = words[at + size];
    if (!is_unknown(word) || !word.chinese() || characters_of(name + word.atom.text).size() > 3)
      break;
    const std::string tag = dictionaries.chinese_tag(word.atom.text);
    const bool single = first_character(word.atom.text) == word.atom.text;
    // A given name may be any word, such as 建国.
    const bool given =
        characters_of(name).size() == 1 && !std::string_view("小老阿").contains(name);
    if (single ? (lexicon.prefixes + lexicon.suffixes).contains(word.atom.text)
               : !given && !tag.empty() && !tag.starts_with("nr"))
      break;
    name += word.atom.text;
  }
  const bool titled = size == 1 && at + 1 < words.size() && words[at + 1].is(Kind::person);
  return characters_of(name).size() > 1 || titled ? size : 0;
}

void join_words(std::vector<Word>& words, std::size_t at, std::size_t count) {
  for (; count > 1; --count) {
    words[at].atom.text += words[at + 1].atom.text;
    words[at].atom.end = words[at + 1].atom.end;
    words[at].sense.traits.merge(words[at + 1].sense.traits);
    words.erase(words.begin() + at + 1);
  }
}

/// "Uncle Bob", "王老师" and "孩子们" are one word each.
void join_people(std::vector<Word>& words) {
  for (std::size_t at = 0; at < words.size(); ++at) {
    if (!words[at].is(Kind::person)) continue;
    if (words[at].inflected ||
        (at > 0 && words[at - 1].sense.has("many") && !words[at - 1].is_someone()))
      words[at].sense.traits["many"];
    if (at + 1 == words.size()) break;
    const Word& next = words[at + 1];
    if (next.is(Kind::plural)) words[at].sense.traits["many"];
    const bool named = next.chinese() ? words[at].sense.has("name") && !next.sense.has("name")
                                      : words[at].atom.capital && next.sense.has("name");
    if (next.is(Kind::person) && named) join_words(words, at, 2);
  }
}

}  // namespace

void guess(std::vector<Word>& words, Dictionaries& dictionaries) {
  for (std::size_t at = 0; at < words.size(); ++at) {
    if (!is_unknown(words[at])) continue;
    if (words[at].atom.script == CharacterClass::letters) {
      const bool tag = at > 0 && (words[at - 1].atom.text == "<" || words[at - 1].atom.text == "/");
      if (!tag) words[at].sense = guess_english(words, at, dictionaries);
      words[at].inflected = !words[at].atom.stems.empty() && !words[at].sense.has("name");
    } else if (const std::size_t size = name_size(words, at, dictionaries); size > 0) {
      join_words(words, at, size);
      words[at].sense = {Kind::person, "", {{"name", ""}}};
    } else if (words[at].chinese()) {
      words[at].sense = guess_chinese(words, at, dictionaries);
    }
  }
  join_people(words);
}

}  // namespace baolero::language
