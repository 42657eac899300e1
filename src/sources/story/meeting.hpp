#pragma once

#include <span>

#include "figure.hpp"

namespace baolero::staging {

/// One of those in a key pose: what is wished for, and afterwards what is done.
struct Participant {
  const Physique* body = nullptr;
  Footing footing;
  KeyPose key;
  Holding holding;
  bool may_move = false;  ///< From the footing.
  bool may_turn = false;
  bool seated = false;
  bool unwilling = false;  ///< To leave its pose.
};

inline bool is_touch(const IkGoal& reach) {
  return reach.gap == 0 && reach.need != IkGoal::Need::towards;
}

/// Two bodies may be this deep in each other before they are moved apart.
inline constexpr float max_overlap_m = 0.01f;

/// How deep two bodies are in each other, in their keys or standing.
float overlap_m(std::span<const Participant> participants, bool stand);

/// Changes the footings and keys of one or two participants as little as makes the links meet, with
/// no body in another or in itself, each in balance and within the range of its joints. A link that
/// may do so takes other skin where its own is out of reach. `start` is a guess to begin from.
void solve_meeting(std::span<Participant> participants, std::span<Link> links,
                   std::span<const Participant> start = {});

}  // namespace baolero::staging
