#pragma once

#include "baolero/animate/animator.hpp"

namespace baolero {

/// A parameter's value, or `fallback` if the name is empty or the value is not a number.
float value_of(const Parameters& parameters, const std::string& name, float fallback);

/// A place in one state.
struct Playhead {
  const State* state = nullptr;
  std::vector<float> weights;  ///< With room for any state of the layer.
  double phase = 0;            ///< In plays of the state.
  double played = 0;           ///< The same since it began, whichever way it went.
  double rate = 0;             ///< In plays a second.
  /// The point whose events fire. It holds for a whole play, so none fires twice.
  std::size_t leader = 0;
  std::optional<long> leader_loop;

  void start(const State& next, const Parameters& parameters);
  void tune(const Parameters& parameters);
  /// Until it has played this much. Infinite if it never will.
  double wait_for(float exit_at) const;
  /// `hear` may be empty.
  RootMotion run(double step_s, const std::function<void(const ClipEvent&)>& hear);
  /// The state must have a point.
  void sample(double at_phase, Posture& out, Posture& spare) const;
};

/// Moves a posture a share of the way to another.
void blend_into(Posture& posture, const Posture& to, float share);

}  // namespace baolero
