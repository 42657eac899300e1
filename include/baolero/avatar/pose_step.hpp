#pragma once

#include <variant>

#include "baolero/animate/foot_ik.hpp"
#include "baolero/animate/full_body.hpp"
#include "baolero/animate/solvers.hpp"
#include "baolero/avatar/avatar.hpp"

namespace baolero {

/// One entry of an actor's constraint stack. Every target is in the world.
struct PoseStep {
  std::variant<TwoBoneIk, AimChain, ChainIk, FootIk, FullBodyIk> solver;
  float weight = 1;  ///< Blends from the input pose (0) to the solver's result (1).
};

/// Runs each step on the result of those before it. `spare` is scratch space as long as the pose,
/// and `share` multiplies every weight.
void run_steps(std::span<PoseStep> steps, const Avatar& avatar, const Poser& poser,
               std::span<Transform> spare, float step_s, float share = 1);

}  // namespace baolero
