#pragma once

#include "blocking.hpp"
#include "meeting.hpp"

namespace baolero::staging {

/// Takes one or two actors through the steps of an action.
class StepPlayer {
 public:
  /// The partner may be -1. `prop` is the one that the doer holds or picks up, if any.
  StepPlayer(const Production& production, StoryTimeline& timeline, Blocking& blocking,
             const PlannedAction& planned, Action action, PerRole<int> actors, int prop,
             float haste);

  const Action& action() const { return action_; }
  /// Whether a role's right hand is wanted for something other than a prop.
  bool needs_hand(int role) const;

  void play(std::span<const ActionStep> steps);
  /// Plays the last phase, and lets go. With no such phase it comes to rest.
  void finish();

  /// How far a stroll goes.
  float stroll_m = 1;

 private:
  struct Solved {
    std::vector<Participant> participants;
    std::vector<Link> links;
  };

  Track& track(int role) const { return timeline_.tracks[actors_[role]]; }
  std::span<const int> present() const { return std::span(actors_).first(actors_[1] < 0 ? 1 : 2); }
  int roles() const { return static_cast<int>(present().size()); }
  Holding holding(int role) const;
  Vec3 sight() const;

  void play(const ActionStep& step);
  void cue(Focus focus);
  void look(int role, Aim aim);
  void walk(const ActionStep& step);
  void walk(const ActionStep& step, int role);
  void approach(const Gait& gait);
  void stroll();
  void pose(const ActionStep& step);
  void pass_props(const ActionStep& step);
  void perform();

  Solved wish_for(const PerRole<KeyPose>& wishes, std::span<const IkGoal> reaches) const;
  const Solved& solve(const ActionStep& step);
  void note_touches(const std::vector<Link>& links, float begin_s, float end_s);

  const Production& production_;
  StoryTimeline& timeline_;
  Blocking& blocking_;
  const PlannedAction& planned_;
  Action action_;
  PerRole<int> actors_;
  int prop_;
  float haste_;

  PerRole<KeyPose> wishes_{standing(), standing()};
  std::vector<IkGoal> reaches_;
  Solved last_;                        ///< The last pose with a reach in it.
  std::map<int, Solved> solved_;       ///< By step.
  std::vector<std::size_t> touching_;  ///< Of the timeline's touches.
};

}  // namespace baolero::staging
