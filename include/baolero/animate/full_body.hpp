#pragma once

#include <optional>

#include "baolero/rig/humanoid.hpp"

namespace baolero {

/// An IK goal for one joint. It is ignored at weight 0.
struct Effector {
  Vec3 position{0};
  float weight = 0;
  std::optional<Quat> rotation;  ///< Relative to the T-pose. If unset, only position counts.
};

/// Goals for the whole body. A foot with no goal stays where the input pose has it.
struct FullBodyIk {
  PerSide<Effector> hands, feet;
  Effector hips, head;
};

/// Solves the limbs for their effectors, which are in model space. The trunk moves and bends only
/// as much as it must, with the weight kept over the feet. For a goal that is out of reach, the
/// body leans as far as balance allows. It allocates nothing and keeps no state.
void solve(const FullBodyIk& ik, const Proportions& proportions, HumanPose& pose);

}  // namespace baolero
