#include "direct.hpp"

#include <algorithm>
#include <format>
#include <utility>

#include "baolero/core/limits.hpp"

namespace baolero::language {

namespace {

Feeling first_feeling(std::initializer_list<std::string> names) {
  for (const std::string& name : names)
    if (const auto feeling = find_feeling(name)) return *feeling;
  return Feeling::neutral;
}

/// Those who act come before those who are only spoken of.
Group by_importance(std::span<const PassageEvents> story, int count) {
  Group order;
  const auto add = [&](std::optional<int> person) {
    if (person && !std::ranges::contains(order, *person)) order.push_back(*person);
  };
  for (const PassageEvents& told : story) {
    for (const Event& event : told.events) {
      std::ranges::for_each(event.who, add);
      add(event.whom);
    }
    add(told.teller);
  }
  for (int person = 0; person < count; ++person) add(person);
  return order;
}

/// A known gender chooses the avatar, and the rest are made to differ.
void choose_avatars(std::vector<CastMember>& cast) {
  const auto used = [&](std::string_view avatar) {
    return std::ranges::contains(cast, avatar, &CastMember::avatar);
  };
  for (std::size_t at = 2; at < cast.size(); ++at)
    if (!used("bun") && std::ranges::count(cast, cast[at].avatar, &CastMember::avatar) > 1)
      cast[at].avatar = "bun";
  for (CastMember& member : cast)
    if (member.id == "me" && member.avatar.empty() && !used("girl")) member.avatar = "girl";
  for (CastMember& member : cast)
    for (const char* avatar : {"boy", "girl", "bun"})
      if (member.avatar.empty() && !used(avatar)) member.avatar = avatar;
  for (CastMember& member : cast)
    if (member.avatar.empty()) member.avatar = "girl";
}

class PlanBuilder {
 public:
  PlanBuilder(std::span<const Word> words, std::span<const Person> people, Understood& understood)
      : words_(words), people_(people), understood_(understood), plan_(understood.plan) {}

  void run(std::span<const PassageEvents> story) {
    for (const int person : by_importance(story, static_cast<int>(people_.size()))) {
      if (std::ssize(plan_.cast) < limits::max_plan_cast) {
        plan_.cast.push_back({people_[person].id, people_[person].gender});
      } else {
        warn(understood_, std::format("\"{}\" is left out, as a film has at most {} people.",
                                      people_[person].id, limits::max_plan_cast));
      }
    }
    choose_avatars(plan_.cast);
    for (const PassageEvents& told : story) add(told);
  }

 private:
  /// Empty for one who is left out.
  std::string id_of(std::optional<int> person) const {
    if (!person || !std::ranges::contains(plan_.cast, people_[*person].id, &CastMember::id))
      return {};
    return people_[*person].id;
  }

  /// The id of a prop that `user` has, or of one on the floor.
  std::string prop_for(const std::string& kind, const std::string& user) {
    int count = 0;
    for (const PlannedProp& prop : plan_.props) {
      if (prop.kind != kind) continue;
      if (holders_[prop.id] == user) return prop.id;
      ++count;
    }
    const std::string id = count == 0 ? kind : std::format("{}{}", kind, count + 1);
    plan_.props.push_back({id, kind, user});
    holders_[id] = user;
    return id;
  }

  /// The last thing named before a verb, or else the next, for an "it" or no object at all.
  const Word* thing_meant(const Event& event) const {
    if (!event.verb || event.act.has("implied")) return nullptr;
    const Word* meant = nullptr;
    for (const Word& word : words_) {
      if (meant && &word > event.verb) break;
      if (!word.denied && (word.is(Kind::prop) || (word.is(Kind::thing) && !meant))) meant = &word;
    }
    return meant && meant > event.verb && !event.act.has("handles") ? nullptr : meant;
  }

  /// The kinds of prop that an event uses. Of a "cup of coffee" it is the coffee.
  std::vector<std::string> kinds_in(const Event& event) {
    const std::string uses = event.act.get("uses");
    const bool any = event.act.has("handles") || event.act.has("carries");
    const auto suits = [&](const Word& word) {
      return any || (!uses.empty() && word.sense.get("use") == uses);
    };
    std::vector<std::string> kinds;
    const Word* previous = nullptr;
    bool unknown = false;
    for (const Word* thing : event.things) {
      unknown |= thing->is(Kind::thing);
      const bool wrapped = thing->is(Kind::thing) && event.act.has("handles") &&
                           event.things.size() > 1 &&
                           std::any_of(event.things.front(), event.things.back(),
                                       [](const Word& word) { return word.is(Kind::also); });
      if (!wrapped && (!thing->is(Kind::prop) || !suits(*thing))) continue;
      const bool listed = previous && std::any_of(previous, thing, [](const Word& word) {
                            return word.is(Kind::also) || word.is(Kind::marker, "with");
                          });
      if (previous && !listed && !previous->sense.has("vessel")) continue;
      if (previous && !listed) kinds.pop_back();
      kinds.push_back(wrapped ? "gift" : thing->sense.value);
      previous = thing;
    }
    if (const Word* meant = thing_meant(event); kinds.empty() && !unknown && meant) {
      unknown = meant->is(Kind::thing);
      if (!unknown && suits(*meant)) kinds.push_back(meant->sense.value);
    }
    if (kinds.empty() && event.act.has("prop"))
      kinds.push_back(unknown ? "gift" : event.act.get("prop"));
    return kinds;
  }

  void add(const Event& event, const PassageEvents& told) {
    PlannedAction action{event.act.value};
    for (const int person : event.who)
      if (!id_of(person).empty()) action.who.push_back(id_of(person));
    action.whom = id_of(event.whom);
    if (action.who.empty() || (event.act.has("two") && action.whom.empty())) return;
    action.place = event.place;
    action.mood = first_feeling({event.mood, event.act.get("mood"), told.mood});
    const auto kinds = kinds_in(event);
    if (event.act.has("carries")) {
      for (const std::string& kind : kinds) prop_for(kind, action.who[0]);
      return;
    }
    if (plan_.actions.empty() && event.act.has("arrives") &&
        (!action.whom.empty() || action.name == "walk"))
      std::ranges::find(plan_.cast, action.who[0], &CastMember::id)->place = "offstage";
    if (kinds.empty()) plan_.actions.push_back(action);
    for (const std::string& kind : kinds) {
      action.prop = prop_for(kind, action.name == "pick-up" ? "" : action.who[0]);
      holders_[action.prop] = action.name == "give" ? action.whom : action.who[0];
      plan_.actions.push_back(action);
    }
  }

  /// The words go with the speaker's own action where they can, or else are said first.
  void add(const PassageEvents& told) {
    const std::size_t first = plan_.actions.size();
    const std::string teller = id_of(told.teller);
    std::optional<std::size_t> worded;
    bool said = false;
    for (const Event& event : told.events) {
      const std::size_t at = plan_.actions.size();
      add(event, told);
      if (at == plan_.actions.size()) continue;
      const bool speaks =
          plan_.actions[at].who[0] == teller && !event.act.has("mute") && !event.act.has("implied");
      if (at == first && (told.narrated || speaks)) worded = at;
      if (speaks && !told.narrated && event.act.has("said") && !std::exchange(said, true))
        worded = at;
    }
    if (!worded) {
      PlannedAction say{"say", {teller.empty() ? plan_.cast[0].id : teller}};
      if (id_of(told.hearer) != say.who[0]) say.whom = id_of(told.hearer);
      say.mood = first_feeling({told.mood});
      plan_.actions.insert(plan_.actions.begin() + first, std::move(say));
    }
    PlannedAction& action = plan_.actions[worded.value_or(first)];
    action.words = told.text;
    action.narrated = told.narrated;
  }

  std::span<const Word> words_;
  std::span<const Person> people_;
  Understood& understood_;
  Plan& plan_;
  ByName<std::string> holders_;  ///< Who has each prop by now.
};

}  // namespace

void warn(Understood& understood, std::string warning) {
  if (!std::ranges::contains(understood.warnings, warning))
    understood.warnings.push_back(std::move(warning));
}

void direct(std::span<const PassageEvents> story, std::span<const Word> words,
            std::span<const Person> people, Understood& understood) {
  PlanBuilder(words, people, understood).run(story);
}

}  // namespace baolero::language
