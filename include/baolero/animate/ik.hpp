#pragma once

#include "baolero/rig/humanoid.hpp"

namespace baolero {

/// Two-bone IK on the normalised humanoid: moves a limb's end joint to `target`, or as near as it
/// reaches. The hinge bends only one way and keeps its direction, so it cannot flip. The end bone
/// keeps its world rotation.
void reach(const Proportions& proportions, HumanPose& pose, Limb limb, Vec3 hinge_axis,
           Vec3 target);

}  // namespace baolero
