#pragma once

#include <random>

#include "gait.hpp"
#include "timeline.hpp"

namespace baolero::staging {

/// Two who face each other turn so far to the audience.
inline constexpr float cheat_rad = 16 * degree;

/// Where actors stand, sit and go, and what they have in hand.
class Blocking {
 public:
  /// Puts the cast and the props where the film begins.
  Blocking(const Production& production, StoryTimeline& timeline);

  /// A number that the seed varies, from -1 to 1.
  float vary();

  /// Brings these actors, or all, to the same moment.
  void gather(std::span<const int> actors = {});

  void walk(int actor, const Footing& goal, const Gait& gait = {});
  /// Does nothing for one who is on the stage.
  void enter(int actor);
  void turn_to(int actor, Vec3 point);

  /// Where two stand face to face or side by side, a gap apart, with the second moved the least.
  PerRole<Footing> pair_up(PerRole<int> actors, float gap, bool beside) const;
  Footing goal_for(int actor, const std::string& place);
  /// Where one stands to sit on a free seat, if there is one.
  std::optional<Footing> seat_for(int actor, const std::string& place) const;

  /// Sets the stance. The next key goes into it.
  void take_stance(int actor, Stance stance);

  /// A new prop that is put away.
  int add_prop(const std::string& kind);
  /// Each is done at once.
  void hand_to(int actor, int prop, bool turned_round);
  void put_away(int actor);
  /// Puts away what is in the hand, and brings out this prop or none, behind the back.
  void bring_out(int actor, int prop);

 private:
  bool is_clear(Vec3 place, float radius_m, std::span<const int> except) const;
  /// The nearest place in front of this one that nobody else is in.
  Vec3 clear_place(int actor, Vec3 place) const;
  std::vector<Place> seats() const;
  void place_cast();
  void place_props();

  const Production& production_;
  StoryTimeline& timeline_;
  std::mt19937 random_;
};

}  // namespace baolero::staging
