#include "people.hpp"

#include <algorithm>
#include <utility>

#include "baolero/core/text.hpp"

namespace baolero::language {

int People::find_or_add(const std::string& id, const std::string& gender) {
  const auto same = [&](const Person& person) { return lower_case(person.id) == lower_case(id); };
  const auto found = std::ranges::find_if(all_, same);
  if (found != all_.end()) return static_cast<int>(found - all_.begin());
  if (unnamed_ >= 0 && id != "me" && id != "you") {
    all_[unnamed_] = {id, gender};
    return std::exchange(unnamed_, -1);
  }
  all_.push_back({id, gender});
  return static_cast<int>(all_.size()) - 1;
}

int People::speaker() {
  if (quoted_) return *quoted_;
  if (me_ < 0) me_ = find_or_add("me");
  return me_;
}

int People::listener() {
  if (quoted_) return partner_of(*quoted_);
  if (you_ < 0) you_ = find_or_add("you");
  return you_;
}

int People::partner_of(int person) {
  if (!quoted_ && !narrated_ && person == me_ && you_ >= 0) return you_;
  if (!quoted_ && !narrated_ && person == you_) return speaker();
  for (const int other : recent_)
    if (other != person) return other;
  if (!quoted_ && !narrated_) return person == me_ ? find_or_add("you") : speaker();
  if (unnamed_ >= 0 && unnamed_ != person) return unnamed_;
  unnamed_ = -1;
  const std::size_t count = all_.size();
  int partner = find_or_add(chinese_ ? "朋友" : "friend");
  if (partner == person) partner = find_or_add(chinese_ ? "对方" : "other");
  if (all_.size() > count) unnamed_ = partner;
  return partner;
}

void People::address(const Word& word) {
  const Group group = named_by(word);
  if (!quoted_ && group[0] != me_) you_ = group[0];
}

void People::listen(std::optional<int> quoted, bool narrated, bool chinese) {
  quoted_ = quoted;
  narrated_ = narrated;
  chinese_ = chinese;
}

int People::latest(const std::string& gender, const Group& besides) {
  for (const std::string& wanted : {gender, std::string()}) {
    for (const int person : recent_) {
      if (person == me_ || person == you_ || person == quoted_ ||
          std::ranges::contains(besides, person))
        continue;
      if (all_[person].gender != wanted) continue;
      all_[person].gender = gender;
      return person;
    }
  }
  const std::string id = gender == "boy" ? "he" : "she";
  const int person = find_or_add(id, gender);
  return std::ranges::contains(besides, person) ? find_or_add(id + "2", gender) : person;
}

Group People::several() {
  Group group;
  for (const int person : recent_)
    if (person != me_ && person != you_ && group.size() < 2) group.push_back(person);
  if (group.empty()) group.push_back(latest("boy", {}));
  if (group.size() < 2)
    group.push_back(latest(all_[group[0]].gender == "girl" ? "boy" : "girl", group));
  std::ranges::sort(group);
  return group;
}

Group People::by_noun(const Word& word) {
  const Sense& sense = word.sense;
  if (const std::string pair = sense.get("pair"); !pair.empty()) {
    const auto ids = split(pair, '+');
    return {find_or_add(std::string(ids[0]), "girl"), find_or_add(std::string(ids[1]), "boy")};
  }
  std::string id = word.atom.text;
  std::ranges::replace_if(id, [](char letter) { return letter == ' ' || letter == ','; }, '-');
  const std::string written = word.written(message_);
  if (sense.has("name") && lower_case(written) == id) id = written;
  std::string gender = sense.has("girl") ? "girl" : "";
  if (sense.has("boy")) gender = "boy";
  if (sense.has("many")) return {find_or_add(id + "1", gender), find_or_add(id + "2", gender)};
  return {find_or_add(id, gender)};
}

Group People::by_pronoun(const Word& word, const Group& besides) {
  const std::string& who = word.sense.value;
  if (who == "me") return {speaker()};
  if (who == "you") return {listener()};
  if (who == "we") return {speaker(), partner_of(speaker())};
  if (who == "they") return several();
  if (who == "other") return {};
  return {latest(who == "he" ? "boy" : "girl", besides)};
}

Group People::named_by(const Word& word, const Group& besides) {
  const Group group = word.is(Kind::person) ? by_noun(word) : by_pronoun(word, besides);
  std::erase_if(recent_, [&](int person) { return std::ranges::contains(group, person); });
  recent_.insert(recent_.begin(), group.begin(), group.end());
  return group;
}

}  // namespace baolero::language
