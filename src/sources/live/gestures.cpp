#include "baolero/live/gestures.hpp"

#include <algorithm>

namespace baolero {

int GestureWatcher::Swings::add(float value, float least_swing, double time_s) {
  constexpr double slowest_swing_s = 0.6;
  if (time_s - turned_s > slowest_swing_s) count = 0;
  if ((value - extreme) * direction > 0) extreme = value;
  if (std::abs(value - extreme) > least_swing) *this = {value, -direction, time_s, count + 1};
  return count;
}

std::optional<Gesture> GestureWatcher::watch(const HumanPose& pose, double time_s) {
  constexpr double pause_s = 1;
  const Proportions adult = human_proportions();
  const PosedBody body = pose_body(adult, pose);
  const auto& at = body.positions;
  const Quat to_chest = glm::conjugate(body.rotations[Bone::upper_chest]);
  const float gap_m = glm::distance(at[Bone::left_hand], at[Bone::right_hand]);

  EnumArray<Gesture, bool, gesture_count> now;
  PerSide<bool> raised;
  float sole_m = 1;
  for (const Side side : both_sides) {
    const auto [shoulder, elbow, hand] = arm(side);
    raised[side] = at[hand].y > at[elbow].y + 0.1f && at[hand].y > at[shoulder].y - 0.15f;
    if (waves_[side].add((to_chest * (at[hand] - at[shoulder])).x, 0.07f, time_s) >= 3 &&
        raised[side])
      now[Gesture::wave] = gap_m > 0.3f;
    if (!raised[side]) waves_[side].count = 0;
    if (at[hand].y < at[Bone::head].y + 0.12f) low_s_ = time_s;
    sole_m = std::min(sole_m, sole_of(adult, body, side).lowest());
  }
  now[Gesture::wave] &= raised[Side::left] != raised[Side::right];
  if (gap_m < 0.17f) met_s_ = time_s;
  now[Gesture::clap] = claps_.add(gap_m, 0.08f, time_s) >= 3 && time_s - met_s_ < 0.2;
  if (time_s - met_s_ > 0.6) claps_.count = std::min(claps_.count, 1);
  now[Gesture::hands_up] = time_s - low_s_ > 0.25;
  now[Gesture::jump] = sole_m > 0.09f;

  std::optional<Gesture> begun;
  for (const Gesture gesture : enum_values<Gesture, gesture_count>)
    if (now[gesture] && time_s - std::exchange(seen_s_[gesture], time_s) > pause_s) begun = gesture;
  return begun;
}

}  // namespace baolero
