#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "atoms.hpp"
#include "lexicon.hpp"

namespace baolero::language {

class Dictionaries;

/// A word or phrase of the message. A phrase with gaps stands where it begins.
struct Word {
  Sense sense;
  Atom atom;           ///< Its first, but with the text and end of all that follow without a gap.
  bool known = false;  ///< The lexicon has it.
  bool inflected = false;  ///< It is not in the lexicon's own form.
  bool addresses = false;  ///< It holds a "you", as in "see you later".
  bool denied = false;

  bool is(Kind kind) const { return sense.kind == kind; }
  bool is(Kind kind, std::string_view value) const { return is(kind) && sense.value == value; }
  bool is_verb() const { return is(Kind::act) || is(Kind::idle) || is(Kind::deed); }
  bool is_someone() const { return is(Kind::pronoun) || is(Kind::person); }
  bool is_something() const { return is(Kind::prop) || is(Kind::thing) || is(Kind::it); }
  bool ends_clause() const { return is(Kind::mark) || is(Kind::quote) || is(Kind::stop); }
  bool chinese() const { return atom.script == CharacterClass::han; }
  std::string written(std::string_view message) const {
    return std::string(message.substr(atom.begin, atom.end - atom.begin));
  }
};

/// Finds the phrases of `extra` and of our lexicon. What is left becomes fillers, word by word.
std::vector<Word> look_up(std::vector<Atom> atoms, const Lexicon& extra);

/// Gives a meaning to words that the lexicon lacks: names, synonyms, and what cannot be staged.
void guess(std::vector<Word>& words, Dictionaries& dictionaries);

/// Settles what each word of a clause means beside the others, and which are denied.
void settle(std::span<Word> clause);

/// A sentence, or the part of one that is inside or outside quotation marks.
struct Passage {
  std::span<Word> words;
  std::string text;
  bool quoted = false;
  bool continues = false;  ///< It is in one sentence with the passage before.
};

std::vector<Passage> passages_of(std::span<Word> words, std::string_view message);
std::vector<std::span<Word>> clauses_of(std::span<Word> words);

/// The nearest word before `at` that is not a filler or a determiner.
const Word* word_before(std::span<const Word> words, std::size_t at);

}  // namespace baolero::language
