#pragma once

#include <optional>

#include "baolero/formats/live_settings.hpp"
#include "baolero/rig/performance.hpp"

namespace baolero {

/// Detects gestures in live motion. Each is reported once, as it begins.
class GestureWatcher {
 public:
  std::optional<Gesture> watch(const HumanPose& pose, double time_s);

 private:
  /// Counts the reversals of a value that swings back and forth.
  struct Swings {
    float extreme = 0;
    float direction = 1;
    double turned_s = 0;
    int count = 0;

    int add(float value, float least_swing, double time_s);
  };

  PerSide<Swings> waves_;
  Swings claps_;
  double met_s_ = -1e9;
  double low_s_ = 0;  ///< When a hand was last below the head.
  EnumArray<Gesture, double, gesture_count> seen_s_ = decltype(seen_s_)::filled(-1e9);
};

}  // namespace baolero
