#pragma once

#include <optional>

#include "baolero/animate/poser.hpp"

/// IK solvers for any joints. Targets are in world space. Axes are in model space at rest, so bone
/// rolls do not matter. Each joint must be a descendant of the one before it. The solvers allocate
/// nothing and keep no state.
namespace baolero {

struct TwoBoneIk {
  int upper = 0, lower = 0, end = 0;
  /// The middle joint bends by a positive rotation about this axis, if the limb starts straight.
  Vec3 hinge_axis = x_axis;
  Vec3 target{0};
  /// A world point that the middle joint bends towards. If unset, the pose's own bend is kept.
  std::optional<Vec3> pole;
  /// The end joint's world rotation from rest. If unset, it keeps the world rotation it has.
  std::optional<Quat> rotation;
  /// Soft IK: the limb slows over this last fraction of its length, so it does not snap straight.
  float softness = 0;
};

TwoBoneIk arm_ik(const Skeleton& skeleton, Side side);
TwoBoneIk leg_ik(const Skeleton& skeleton, Side side);
void solve(const TwoBoneIk& ik, const Poser& poser);

/// Aims the last link at a target. Each link in turn takes its `share` of the remaining angle. The
/// aim fades out for a target behind it, so it never whips round.
struct AimChain {
  struct Link {
    int joint = 0;
    float share = 1;
    float max_angle = pi;
  };
  std::vector<Link> links;
  Vec3 forward = z_axis;
  Vec3 target{0};
};

/// Makes a chain of the spine, neck and head bones that the skeleton has.
AimChain head_aim(const Skeleton& skeleton);
/// Makes a chain for one eye. It has no links if the skeleton lacks that eye.
AimChain eye_aim(const Skeleton& skeleton, Side side);
void solve(const AimChain& chain, const Poser& poser);

/// Limits a joint's rotation from rest to a range of twist about `axis` and a cone of swing.
struct JointLimit {
  Vec3 axis = y_axis;
  float min_twist = -pi, max_twist = pi;
  float max_swing = pi;  ///< 0 makes a hinge.
};

/// Brings a joint to a target with a chain of any length.
struct ChainIk {
  /// Cyclic coordinate descent bends the far links most. The damped Jacobian spreads the bend.
  enum class Method : std::uint8_t { ccd, jacobian };
  struct Link {
    int joint = 0;
    JointLimit limit;
  };
  std::vector<Link> links;
  int end = 0;
  Vec3 target{0};
  Method method = Method::ccd;
  int iterations = 48;
  float tolerance_m = 5e-4f;
};

void solve(const ChainIk& chain, const Poser& poser);

}  // namespace baolero
