#pragma once

#include <optional>
#include <string>
#include <vector>

#include "people.hpp"
#include "words.hpp"

namespace baolero::language {

/// Something that a message says is done.
struct Event {
  Sense act;
  Group who;
  std::optional<int> whom;
  std::vector<const Word*> things;  ///< Named with it, in order.
  const Word* verb = nullptr;
  std::string place;
  std::string mood;  ///< Of its clause.
};

/// What one passage tells.
struct PassageEvents {
  std::string text;
  int teller = 0;  ///< Who speaks it, or whom it is narrated of.
  std::optional<int> hearer;
  bool narrated = false;
  std::string mood;
  std::vector<Event> events;
};

/// The part of a clause that belongs to one verb, or a whole clause that has none.
struct Predicate {
  std::span<const Word> words;
  const Word* verb = nullptr;
};

std::vector<Predicate> predicates_of(std::span<const Word> clause);

/// Finds who does what to whom in passages whose clauses have been settled.
std::vector<PassageEvents> tell(std::span<const Passage> passages, People& people);

/// Drops what is said twice, and puts the rest in the order in which it happens.
void arrange(std::vector<PassageEvents>& story, std::span<const Word> words);

/// The mood of the first word that has one, or empty.
std::string mood_of(std::span<const Word> words);

}  // namespace baolero::language
