#include <algorithm>

#include "events.hpp"

namespace baolero::language {

namespace {

bool is(const Event& event, std::string_view action) { return event.act.value == action; }

/// An emoji or a set phrase only suggests its action, and yields to words that name or deny it.
/// A present that only a greeting suggests yields to any action.
void drop_implied(PassageEvents& told, std::span<const Word> words) {
  if (told.mood.empty() && !told.events.empty()) told.mood = told.events[0].act.get("mood");
  std::erase_if(told.events, [&](const Event& event) {
    return event.act.has("implied") && std::ranges::any_of(words, [&](const Word& word) {
             const bool plain = word.is(Kind::act) && !word.sense.has("implied");
             if (word.is(Kind::act, event.act.value)) return word.denied || plain;
             return plain && is(event, "give") && event.act.has("said") && !word.denied;
           });
  });
}

/// "Waved goodbye" is one wave.
void merge_repeats(std::vector<Event>& events) {
  for (std::size_t at = 1; at < events.size();) {
    Event& first = events[at - 1];
    const Event& second = events[at];
    const bool swapped = first.whom && second.whom && first.who == Group{*second.whom} &&
                         !second.act.has("unnamed") && !first.act.has("unnamed");
    const bool apart = first.who != second.who && !first.act.has("two");
    const bool other_things = !first.things.empty() && !second.things.empty();
    if (first.act.value != second.act.value || swapped || apart || other_things) {
      ++at;
      continue;
    }
    if (!first.whom || first.act.has("unnamed")) {
      first.who = second.who;
      first.whom = second.whom;
    }
    if (first.place.empty()) first.place = second.place;
    if (first.things.empty()) first.things = second.things;
    events.erase(events.begin() + at);
  }
}

/// What is thanked or apologised for comes before the words.
void put_causes_first(PassageEvents& told, bool gives) {
  auto& events = told.events;
  for (std::size_t at = 0; at < events.size(); ++at) {
    const bool thanks = is(events[at], "thank");
    if (at + 1 < events.size() && events[at + 1].act.has("earlier") &&
        (thanks || is(events[at], "apologise"))) {
      std::swap(events[at], events[at + 1]);
    } else if (thanks && !gives && events[at].whom &&
               std::ranges::any_of(events[at].things,
                                   [](const Word* thing) { return thing->is(Kind::prop); })) {
      Event gift{own_lexicon().actions.at("give"),
                 {events[at].whom.value_or(0)},
                 events[at].who[0],
                 events[at].things};
      events.insert(events.begin() + at++, std::move(gift));
    }
  }
}

/// Two who hold hands take them first, and then go together.
void stroll(std::vector<Event>& events) {
  const auto goes = [](const Event& event) { return is(event, "walk") || is(event, "run"); };
  for (std::size_t at = 1; at < events.size(); ++at) {
    if (goes(events[at - 1]) && is(events[at], "hold-hands") && !events[at - 1].whom &&
        events[at - 1].place.empty())
      std::swap(events[at - 1], events[at]);
    if (is(events[at - 1], "hold-hands") && goes(events[at])) {
      events[at].who = {events[at - 1].who[0], events[at - 1].whom.value_or(0)};
      events[at].whom.reset();
    }
  }
}

/// Adds the fall of one who is pushed over, and sees that help goes to whoever is down.
void follow_falls(std::vector<Event>& events, std::optional<int>& fallen) {
  for (std::size_t at = 0; at < events.size(); ++at) {
    Event& event = events[at];
    if (is(event, "fall")) fallen = event.who[0];
    if (is(event, "help-up") && event.whom && event.who[0] == fallen)
      std::swap(event.who[0], *event.whom);
    if (is(event, "help-up") || is(event, "stand")) fallen.reset();
    if (event.act.has("then") && event.whom)
      events.insert(events.begin() + at + 1,
                    {own_lexicon().actions.at(event.act.get("then")), {*event.whom}});
  }
}

}  // namespace

void arrange(std::vector<PassageEvents>& story, std::span<const Word> words) {
  const bool gives =
      std::ranges::any_of(words, [](const Word& word) { return word.is(Kind::act, "give"); });
  std::optional<int> fallen;
  for (PassageEvents& told : story) {
    drop_implied(told, words);
    follow_falls(told.events, fallen);
    merge_repeats(told.events);
    put_causes_first(told, gives);
    stroll(told.events);
  }
}

}  // namespace baolero::language
