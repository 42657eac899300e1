#pragma once

#include "baolero/core/spring.hpp"
#include "baolero/rig/performance.hpp"

namespace baolero {

/// Stops feet sliding in live motion. A foot that is low and slow is held on its ball with IK. It
/// is released when it lifts, and takes a step when it is dragged too far.
class FootLock {
 public:
  /// Locks the feet and sets `frame.planted`. The pose must already stand on the floor.
  void update(const Proportions& body, PerformanceFrame& frame, float step_s);

 private:
  /// Lengths are in leg lengths.
  struct Foot {
    bool held = false;
    bool stepping = false;
    Vec3 spot{0}, last{0}, pace{0};
    Spring shift;  ///< The offset from the foot's position in the input motion.
    Spring lift;
  };

  void follow(Side side, Vec3 ball, float step_s);

  PerSide<Foot> feet_;
  float drop_ = 0;
  bool started_ = false;
};

}  // namespace baolero
