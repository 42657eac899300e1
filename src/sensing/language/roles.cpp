#include "roles.hpp"

#include <algorithm>

namespace baolero::language {

namespace {

Group& marked_by(const Word& marker, Roles& roles) {
  const std::string& name = marker.sense.value;
  if (name == "toward") return roles.toward;
  if (name == "with") return roles.with;
  if (name == "from") return roles.from;
  if (name == "agent") return roles.agent;
  return name == "object" ? roles.disposed : roles.at;
}

bool is_before_verb(const Predicate& predicate, const Word& word) {
  return !predicate.verb || &word < predicate.verb;
}

/// Where a person goes, by the word before. After "and" it is where the `last` one went.
Group& role_of(const Predicate& predicate, std::size_t at, Roles& roles, Group* last) {
  const Word& word = predicate.words[at];
  const Word* before = word_before(predicate.words, at);
  while (before && (before->sense.has("kin") || before->is(Kind::own) || before->is(Kind::mood)))
    before = word_before(predicate.words, before - predicate.words.data());
  const Kind kind = before ? before->sense.kind : Kind::filler;
  const bool early = is_before_verb(predicate, word);
  if (kind == Kind::link && early) return roles.caused;
  if (word.sense.has("subject")) return early ? roles.subject : roles.owner;
  if (kind == Kind::marker) return marked_by(*before, roles);
  if (kind == Kind::also && last) return *last;
  if (early && roles.subject.empty()) return roles.subject;
  return word.sense.has("owner") ? roles.owner : roles.object;
}

bool is_passive(const Predicate& predicate) {
  if (!predicate.verb) return false;
  const Word& verb = *predicate.verb;
  const bool participle =
      (verb.inflected || verb.atom.text.contains("ed")) && !verb.atom.text.contains("ing");
  return std::any_of(predicate.words.data(), &verb, [&](const Word& word) {
    return verb.chinese() ? word.is(Kind::marker, "agent") : participle && word.is(Kind::be);
  });
}

/// "She read her book" is about one person, but "she shook her hand" about two.
bool may_mean_doer(const Word& word, const Word* verb) {
  const bool touches =
      verb && verb->sense.has("two") && !verb->sense.has("handles") && !verb->sense.has("uses");
  return word.sense.has("owner") && !touches;
}

bool agrees(const Word& pronoun, const Person& person) {
  return pronoun.is(Kind::pronoun, person.gender == "boy" ? "he" : "she") && !person.gender.empty();
}

}  // namespace

void join(Group& group, const Group& more) {
  for (const int person : more)
    if (!std::ranges::contains(group, person)) group.push_back(person);
}

Group first_of(std::initializer_list<Group> groups) {
  for (const Group& group : groups)
    if (!group.empty()) return group;
  return {};
}

Roles roles_of(const Predicate& predicate, const Group& subject, People& people) {
  Roles roles;
  roles.passive = is_passive(predicate);
  Group* last = nullptr;
  const auto takes_part = [](const Word& word) {
    return word.is_someone() && !word.sense.has("owner");
  };
  for (std::size_t at = 0; at < predicate.words.size(); ++at) {
    const Word& word = predicate.words[at];
    const bool early = is_before_verb(predicate, word);
    roles.asked |= early && word.sense.has("please");
    roles.together |= word.sense.has("together");
    if (!word.is_someone() || word.sense.has("kin") || word.sense.has("called")) continue;
    // In "put his arms round her", only she matters.
    if (!early && !takes_part(word) && std::ranges::any_of(predicate.words.subspan(at), takes_part))
      continue;
    Group& role = role_of(predicate, at, roles, last);
    const Group doers = first_of({roles.subject, subject});
    const bool same =
        may_mean_doer(word, predicate.verb) || (&role == &roles.subject && role.empty());
    const bool doer = same && doers.size() == 1 && agrees(word, people.all()[doers[0]]);
    join(role, doer ? doers : people.named_by(word, same ? Group{} : doers));
    last = &role;
  }
  return roles;
}

void cast_pair(Event& event, Roles roles, People& people) {
  const int subject = event.who[0];
  const Group source = first_of({roles.agent, event.act.value == "help-up" ? Group{} : roles.from});
  std::erase(roles.owner, subject);
  const Group others = first_of(
      {event.act.has("handles") ? roles.toward : Group{}, roles.object, roles.disposed, roles.with,
       Group(event.who.begin() + 1, event.who.end()), roles.toward, roles.at, roles.owner});
  const auto found = std::ranges::find_if(others, [&](int person) { return person != subject; });
  const auto other = [&] { return found == others.end() ? people.partner_of(subject) : *found; };
  const auto set = [&](int who, int whom) {
    event.who = {who};
    event.whom = who == whom ? people.partner_of(who) : whom;
  };
  if (!source.empty()) {
    // "The book was given to her by Tom" has a thing for its subject.
    set(source[0], roles.subject.empty() && !others.empty() ? others[0] : subject);
  } else if (event.act.has("reverse") || roles.passive ||
             (!others.empty() && found == others.end())) {
    // The last is "hug me", where the one who was taken to do it has it done.
    set(other(), subject);
  } else {
    set(subject, other());
    if (others.empty()) event.act.traits["unnamed"];
  }
}

void cast_group(Event& event, Roles roles, People& people) {
  const Sense& act = event.act;
  const bool aimed = act.has("aimed");
  if (roles.passive && !roles.agent.empty() && (aimed || roles.subject.empty())) {
    if (aimed) roles.object = event.who;
    event.who = roles.agent;
  }
  if (!aimed) {
    // In 把她逗笑了, she laughs.
    if (!roles.disposed.empty() && !act.has("handles") && event.things.empty())
      event.who = roles.disposed;
    join(event.who, roles.with);
  }
  if (roles.together && event.who.size() == 1) event.who.push_back(people.partner_of(event.who[0]));
  const bool reaches = aimed || act.has("goes") || act.value == "phone";
  const Group targets =
      first_of({roles.toward, reaches ? roles.object : Group{}, aimed ? roles.with : Group{}});
  if (targets.empty()) return;
  // "Call me" is for the other to do.
  if (event.who == Group{targets[0]} && roles.subject.empty() && !act.has("said"))
    event.who = {people.partner_of(targets[0])};
  if (!std::ranges::contains(event.who, targets[0])) event.whom = targets[0];
}

}  // namespace baolero::language
