#include <algorithm>
#include <utility>

#include "roles.hpp"

namespace baolero::language {

namespace {

bool is_you(const Word& word) { return word.addresses || word.is(Kind::pronoun, "you"); }

bool is_in_talk(const Word& word) {
  return is_you(word) || word.sense.has("please") || word.is(Kind::pronoun, "me") ||
         word.is(Kind::pronoun, "we");
}

/// The one who is called by name in "Tom, wait!", "Thank you Mum" or "妈妈我爱你".
Word* called_in(std::span<Word> clause) {
  Word& last = clause.back();
  if (clause.size() == 1) return last.is(Kind::person) ? &last : nullptr;
  const Word& before = clause[clause.size() - 2];
  const bool greets = before.is(Kind::pronoun, "you")
                          ? !before.sense.has("owner")
                          : clause.size() == 2 && before.sense.has("said");
  if (last.is(Kind::person) && greets) return &last;
  const bool opens =
      clause[0].is(Kind::person) && clause[1].is(Kind::pronoun) && is_in_talk(clause[1]);
  return opens ? clause.data() : nullptr;
}

bool is_narration(const Passage& passage) {
  if (passage.quoted || std::ranges::any_of(passage.words, is_in_talk)) return false;
  return std::ranges::any_of(clauses_of(passage.words), [](std::span<Word> clause) {
    const auto verb = std::ranges::find_if(clause, &Word::is_verb);
    const bool told = std::ranges::any_of(clause, [](const Word& word) {
      return word.is(Kind::marker, "agent") || (word.is(Kind::pronoun) && word.sense.has("owner"));
    });
    return !called_in(clause) &&
           (told || std::any_of(clause.begin(), verb, std::mem_fn(&Word::is_someone)));
  });
}

bool is_about_nobody(const Passage& passage) {
  return !passage.quoted && !is_narration(passage) &&
         std::ranges::none_of(passage.words, [](const Word& word) {
           return word.is(Kind::act) || word.is_someone();
         });
}

/// "Sit down" and "pick it up" are for the hearer to do.
bool is_command(const Predicate& predicate) {
  const Word& verb = *predicate.verb;
  const bool bare = !verb.chinese() && !verb.inflected && &verb == predicate.words.data() &&
                    !verb.sense.has("said");
  return bare && !verb.sense.has("implied") &&
         (verb.sense.has("goes") || verb.sense.value == "pick-up") &&
         !verb.atom.text.contains("got");
}

Event event_of(const Predicate& predicate, std::span<const Word> clause) {
  Event event{predicate.verb->sense};
  event.verb = predicate.verb;
  event.place = event.act.get("place");
  event.mood = mood_of(clause);
  for (const Word& word : predicate.words) {
    if (word.is_something() && !word.denied) event.things.push_back(&word);
    if (word.is(Kind::spot) && event.act.has("goes") && event.place.empty())
      event.place = word.sense.value;
  }
  return event;
}

class EventExtractor {
 public:
  explicit EventExtractor(People& people) : people_(people) {}

  PassageEvents tell(const Passage& passage, const Passage* next) {
    told_ = {passage.text};
    told_.narrated = is_narration(passage);
    told_.mood = mood_of(passage.words);
    const std::optional<int> quoted = passage.quoted ? quoted_one(passage, next) : std::nullopt;
    people_.listen(quoted, told_.narrated, std::ranges::any_of(passage.words, &Word::chinese));
    if (!told_.narrated) subject_.clear();
    addressed_ = std::ranges::any_of(passage.words, is_you);
    const auto clauses = clauses_of(passage.words);
    for (const auto clause : clauses) {
      Word* called = told_.narrated ? nullptr : called_in(clause);
      if (!called) continue;
      people_.address(*called);
      called->sense.traits["called"];
      addressed_ = true;
    }
    for (const auto clause : clauses) tell_clause(clause);
    told_.teller = told_.narrated && !subject_.empty() ? subject_[0] : people_.speaker();
    if (addressed_) told_.hearer = people_.partner_of(told_.teller);
    if (quoted) subject_ = {*quoted};
    return told_;
  }

 private:
  /// Whoever the words before a quotation are about, or else the first named after it.
  std::optional<int> quoted_one(const Passage& passage, const Passage* next) {
    if (!passage.continues && next && next->continues && !next->quoted) {
      people_.listen({}, true, false);
      const auto named = std::ranges::find_if(next->words, &Word::is_someone);
      if (named != next->words.end())
        if (const Group group = people_.named_by(*named); !group.empty()) return group[0];
    }
    return subject_.empty() ? std::nullopt : std::optional(subject_[0]);
  }

  void tell_clause(std::span<const Word> clause) {
    excuse_.reset();
    const auto predicates = predicates_of(clause);
    for (const Predicate& predicate : predicates) {
      Roles roles = roles_of(predicate, subject_, people_);
      // "Tom, Anna and Ben" is one subject in two clauses.
      if (!roles.subject.empty() && !listed_.empty())
        join(listed_, std::exchange(roles.subject, {}));
      roles.subject = first_of({listed_, roles.subject});
      listed_ = clause.size() == 1 ? roles.subject : Group{};
      if (!roles.subject.empty()) subject_ = roles.subject;
      if (predicate.words[0].is(Kind::also)) excuse_.reset();
      const Word* verb = predicate.verb;
      if (!verb || verb->denied) continue;
      if (verb->is(Kind::act) || verb->sense.has("carries")) {
        Event event = event_of(predicate, clause);
        event.who = doers_of(predicate, roles, &predicate == predicates.data());
        add(std::move(event), roles, &predicate != &predicates.back());
      } else if (!subject_.empty()) {
        join(subject_, roles.with);
      }
    }
  }

  Group doers_of(const Predicate& predicate, const Roles& roles, bool opens_clause) {
    // "Thanks" and "sorry" are the speaker's, whoever the clause before was about.
    const bool said = predicate.verb->sense.has("said") && opens_clause && !told_.narrated;
    if (roles.subject.empty() && !said && !told_.narrated &&
        (roles.asked || (opens_clause && is_command(predicate))))
      subject_ = people_.named_by({{Kind::pronoun, "you"}});
    const Group doers =
        first_of({roles.caused, roles.subject, excuse_.value_or(Group{}), said ? Group{} : subject_,
                  roles.agent, told_.narrated ? first_of({roles.owner, roles.at}) : Group{}});
    if (told_.narrated && subject_.empty()) subject_ = doers;
    return doers.empty() ? Group{people_.speaker()} : doers;
  }

  /// `more` is whether the clause goes on to another verb.
  void add(Event event, const Roles& roles, bool more) {
    const bool thanks = event.act.value == "thank";
    if (event.act.has("two")) {
      cast_pair(event, roles, people_);
    } else if (!event.act.has("carries")) {
      cast_group(event, roles, people_);
      if (!roles.with.empty()) subject_ = event.who;
    }
    const bool to_hearer = event.act.has("aimed") && event.act.has("said") && addressed_;
    if (!event.whom && event.who.size() == 1 &&
        (to_hearer || (thanks && (more || !event.things.empty()))))
      event.whom = people_.partner_of(event.who[0]);
    if (thanks || event.act.value == "apologise") {
      // In "thanks for lending me it" the one who is thanked lends; in "sorry for pushing" the
      // speaker pushes.
      excuse_ = thanks && event.whom ? Group{*event.whom} : Group{};
    } else if (excuse_) {
      event.act.traits["earlier"];
    }
    told_.events.push_back(std::move(event));
  }

  People& people_;
  PassageEvents told_;
  Group subject_;
  Group listed_;
  /// Who did what is being thanked or apologised for, if that is known.
  std::optional<Group> excuse_;
  bool addressed_ = false;
};

}  // namespace

std::vector<PassageEvents> tell(std::span<const Passage> passages, People& people) {
  EventExtractor teller(people);
  std::vector<PassageEvents> story;
  story.reserve(passages.size());
  const bool all_told = std::ranges::any_of(passages, is_narration) &&
                        std::ranges::none_of(passages, [](const Passage& passage) {
                          return !passage.quoted && std::ranges::any_of(passage.words, is_in_talk);
                        });
  std::vector<std::size_t> asides;
  for (std::size_t i = 0; i < passages.size(); ++i) {
    if (all_told && is_about_nobody(passages[i])) {
      asides.push_back(i);
      story.push_back({passages[i].text});
    } else {
      story.push_back(
          teller.tell(passages[i], i + 1 < passages.size() ? &passages[i + 1] : nullptr));
    }
  }
  // In a told story, "It is raining" needs nobody to say it, and shows the first who is told of.
  for (const std::size_t i : asides) {
    story[i].teller = story[std::ranges::find_if(passages, is_narration) - passages.begin()].teller;
    story[i].mood = mood_of(passages[i].words);
    story[i].narrated = true;
  }
  return story;
}

}  // namespace baolero::language
