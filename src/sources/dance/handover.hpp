#pragma once

#include "baolero/rig/performance.hpp"

namespace baolero::dancing {

/// Bends toes that the floor is in the way of, and lifts a foot that a blend has sunk into it.
void clear_floor(const Proportions& body, HumanPose& pose);

/// Leaves any motion for another without warning. The old one coasts to a stop as the new one fades
/// in, which Holden calls dead blending. The feet step to their new places one after the other.
class Handover {
 public:
  /// From the last two frames shown, which were `step_s` apart.
  Handover(const PerformanceFrame& before, const PerformanceFrame& last, double step_s);

  PerformanceFrame next(double step_s, const PerformanceFrame& goal);
  bool done() const { return age_s_ >= duration_s; }

 private:
  static constexpr double duration_s = 0.5;

  PerformanceFrame coasted() const;
  void step_feet(const PerformanceFrame& from, const PerformanceFrame& goal,
                 PerformanceFrame& frame) const;

  Proportions body_ = human_proportions();
  PerformanceFrame last_;
  PerSide<Vec3> feet_;
  Side first_;  ///< To step.
  Vec3 velocity_;
  PerBone<Vec3> spins_;
  /// From the old rotations to the new. Each keeps its sign, so a turn never changes its way round.
  PerBone<Quat> turns_ = PerBone<Quat>::filled(no_rotation);
  double age_s_ = 0;
};

}  // namespace baolero::dancing
