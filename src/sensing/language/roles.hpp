#pragma once

#include "events.hpp"

namespace baolero::language {

/// The people of one predicate, by where they stand and what marks them.
struct Roles {
  Group subject;
  Group caused;  ///< The "him" of "she made him laugh".
  Group object;
  Group owner;  ///< The "his" of "shook his hand".
  Group toward;
  Group with;
  Group from;
  Group at;
  Group agent;     ///< After "by" or 被.
  Group disposed;  ///< After 把 or 将.
  bool passive = false;
  bool asked = false;
  bool together = false;
};

/// `subject` is that of the predicate before.
Roles roles_of(const Predicate& predicate, const Group& subject, People& people);

/// These take an event whose `who` is the subject, and settle who does it to whom.
void cast_pair(Event& event, Roles roles, People& people);
void cast_group(Event& event, Roles roles, People& people);

void join(Group& group, const Group& more);
/// The first that is not empty.
Group first_of(std::initializer_list<Group> groups);

}  // namespace baolero::language
