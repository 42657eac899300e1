#include <algorithm>

#include "events.hpp"

namespace baolero::language {

namespace {

bool takes_people(const Word& verb) {
  return verb.sense.has("two") || verb.sense.has("aimed") || verb.is(Kind::deed);
}

/// Whether the person at `at` does `verb`, and is not the object of `previous`.
bool begins_predicate(std::span<const Word> clause, std::size_t at, const Word& previous,
                      const Word& verb) {
  const Word& word = clause[at];
  if (word.sense.has("subject")) return true;
  if (word.sense.has("owner") || clause[at - 1].is(Kind::marker)) return false;
  if (word.chinese())
    return !takes_people(previous) && !previous.sense.has("speaks") &&
           !previous.is(Kind::act, "phone");
  if (std::any_of(&word, &verb, [](const Word& later) { return later.is(Kind::also); }))
    return false;
  const bool finite = verb.inflected && !verb.atom.text.contains("ing");
  return previous.is(Kind::idle) || (finite && &word + 1 == &verb);
}

/// Where the words between two verbs pass from the first to the second.
std::size_t boundary(std::span<const Word> clause, std::size_t previous, std::size_t verb) {
  for (std::size_t at = previous + 1; at < verb; ++at) {
    const Word& word = clause[at];
    // "A book and a rose" and "Tom and Anna" hold together.
    const bool listing =
        word.is(Kind::also) &&
        std::ranges::any_of(clause.subspan(at + 1, verb - at - 1),
                            [](const Word& later) { return later.is(Kind::also); });
    const bool leads = word.is(Kind::marker) && (word.chinese() || word.sense.has("before")) &&
                       !word.sense.has("after");
    const bool thanked = clause[previous].sense.has("said") && word.is(Kind::pronoun, "you");
    if ((word.is(Kind::also) && !listing) || word.is(Kind::link) || word.is(Kind::then) || leads)
      return at;
    if (word.is_someone() && !thanked &&
        begins_predicate(clause, at, clause[previous], clause[verb]))
      return at;
  }
  return verb;
}

}  // namespace

std::vector<Predicate> predicates_of(std::span<const Word> clause) {
  std::vector<Predicate> predicates;
  std::size_t from = 0;
  const Word* verb = nullptr;
  for (std::size_t at = 0; at < clause.size(); ++at) {
    if (!clause[at].is_verb()) continue;
    if (verb) {
      const std::size_t to = boundary(clause, verb - clause.data(), at);
      predicates.push_back({clause.subspan(from, to - from), verb});
      from = to;
    }
    verb = &clause[at];
  }
  predicates.push_back({clause.subspan(from), verb});
  return predicates;
}

std::string mood_of(std::span<const Word> words) {
  for (const Word& word : words) {
    if (word.is(Kind::mood) && !word.denied) return word.sense.value;
    if (word.is(Kind::mood, "happy")) return "sad";
  }
  return {};
}

}  // namespace baolero::language
