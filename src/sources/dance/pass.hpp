#pragma once

#include <algorithm>

#include "baolero/animate/move.hpp"

/// What the dance to a whole song and the live dance have in common.
namespace baolero::dancing {

/// The hips lead the beat by this much, so that the hands, which trail them, land on it.
inline constexpr double anticipation_s = 0.045;

/// One pass through a move, or part of one, from its first beat.
struct MovePass {
  const Move* move;
  bool mirrored;
  std::size_t first, counts;

  PerformanceFrame at(double beat) const {
    return mirrored ? mirror(move->at(beat)) : move->at(beat);
  }
};

/// Over its last count a pass is led to where the next begins, so that the first hit of every move
/// is on its bar. The legs keep their own steps, and a foot that is still out of place takes one.
class Join {
 public:
  Join(const MovePass& from, const MovePass& to) : end_(from.at(from.counts)), start_(to.at(0)) {
    const PosedBody a = pose_body(human_proportions(), end_.pose);
    const PosedBody b = pose_body(human_proportions(), start_.pose);
    for (const Side side : both_sides)
      steps_[side] = glm::distance(a.positions[leg(side).end], b.positions[leg(side).end]) > 0.06f;
    first_ = from.at(from.counts - 0.5).planted[Side::right] ? Side::left : Side::right;
    seamless_ = from.move == to.move && std::ranges::all_of(all_bones, [&](Bone bone) {
                  return glm::distance(a.positions[bone], b.positions[bone]) < 0.01f;
                });
  }

  PerformanceFrame lead(const PerformanceFrame& own, float share) const {
    if (seamless_) return own;
    const float eased = ramp(0, 1, share);
    PerformanceFrame frame = blend(own, start_, eased);
    frame.pose.travel = own.pose.travel + eased * (start_.pose.travel - end_.pose.travel);
    const auto carry = [&](Bone bone, float part) {
      frame.pose.rotations[bone] =
          scale_rotation(start_.pose.rotations[bone] * glm::conjugate(end_.pose.rotations[bone]),
                         part) *
          own.pose.rotations[bone];
    };
    carry(Bone::hips, eased);
    for (const Side side : both_sides) {
      for (const Bone bone : {leg(side).upper, leg(side).lower, leg(side).end}) carry(bone, eased);
      const bool shared = steps_[opposite(side)] || !own.planted[opposite(side)];
      const bool stepping =
          steps_[side] && share > 0.08f && (!shared || (side == first_) == (share < 0.5f));
      const bool lands =
          start_.planted[side] && (end_.planted[side] ? own.planted[side] : share > 0.95f);
      frame.planted[side] = share < 0.08f ? own.planted[side]
                                          : (lands || (own.planted[side] && !steps_[side])) &&
                                                !(stepping && share < 0.95f);
    }
    return frame;
  }

 private:
  PerformanceFrame end_, start_;
  PerSide<bool> steps_;
  Side first_;
  bool seamless_;
};

}  // namespace baolero::dancing
