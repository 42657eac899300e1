#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "baolero/language/understand.hpp"

namespace baolero::language {

/// What a word does in a message. docs/internals/stories.md describes each.
enum class Kind : std::uint8_t {
  filler,
  mark,
  quote,
  act,
  idle,
  deed,
  pronoun,
  person,
  prop,
  it,
  thing,
  set,
  elsewhere,
  spot,
  time,
  weather,
  mood,
  denial,
  unable,
  stop,
  then,
  also,
  link,
  marker,
  be,
  own,
  plural,
  determiner,
};

struct Sense {
  Kind kind = Kind::filler;
  std::string value;
  std::map<std::string, std::string, std::less<>> traits;

  bool has(std::string_view trait) const { return traits.contains(trait); }
  /// Empty if it has no such trait.
  std::string get(std::string_view trait) const {
    const auto found = traits.find(trait);
    return found == traits.end() ? "" : found->second;
  }
};

/// One place in a phrase. Each choice is a run of words, Chinese characters and wildcards.
struct PhraseSlot {
  std::vector<std::vector<std::string>> choices;
  bool context = false;  ///< It must be there, and keeps its own meaning.
};

struct LexiconPhrase {
  std::vector<PhraseSlot> slots;
  const Sense* sense = nullptr;
};

template <class T>
using ByName = std::map<std::string, T, std::less<>>;

/// All that data/language holds.
struct Lexicon {
  std::vector<LexiconPhrase> phrases;
  ByName<Sense> actions;
  ByName<const Sense*> words;     ///< The phrases of one word, for the thesaurus.
  ByName<const Sense*> roots;     ///< Characters that tell a Chinese word's meaning.
  ByName<std::string> spellings;  ///< From chat spelling to the usual one.
  ByName<std::string> irregular;  ///< From a form to its verb.
  std::string surnames;           ///< These three are runs of characters.
  std::string prefixes;
  std::string suffixes;
  std::multimap<Kind, Sense> senses;  ///< What the pointers above refer to.
};

const Lexicon& own_lexicon();

/// The wording of a caller's own actions.
Lexicon lexicon_of(std::span<const Verb> verbs);

/// The first character of valid UTF-8.
std::string_view first_character(std::string_view text);

/// The parts that are not empty.
std::vector<std::string_view> split(std::string_view text, char separator);

}  // namespace baolero::language
