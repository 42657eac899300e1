#pragma once

#include <optional>
#include <span>
#include <string>

#include "baolero/rig/skeleton.hpp"

/// Hair, skirts and tails, with the meaning that VRMC_springBone gives each value.
namespace baolero {

/// A capsule from `offset` to `tail`, a sphere if they are equal, or a plane through `offset`.
/// Positions are in the joint's space.
struct Collider {
  int joint = 0;
  Vec3 offset{0};
  Vec3 tail = offset;
  float radius_m = 0;
  bool inside = false;  ///< Keeps springs inside the shape, instead of outside it.
  Vec3 normal{0};       ///< Makes the collider a plane, unless it is zero.
};

struct SpringJoint {
  int joint = 0;
  float radius_m = 0;
  float stiffness = 1;
  float drag = 0.5f;
  Vec3 gravity{0};  ///< Direction times power, in the world.
};

/// A chain in which each joint is an ancestor of the next. The last only marks the tip.
struct SpringChain {
  std::string name;
  std::vector<SpringJoint> joints;
  std::vector<int> colliders;
  int centre = no_joint;  ///< Simulates in this joint's space, or in the world if unset.
  /// Springs back to the animated pose instead of the rest pose, and may include humanoid bones.
  bool follows_pose = false;
};

struct SpringRig {
  std::vector<Collider> colliders;
  std::vector<SpringChain> chains;
};

/// Simulates a `SpringRig`. It takes fixed steps, at the rate that authors tune springs for, so
/// every frame rate gives the same motion. An update allocates nothing.
class SpringBones {
 public:
  static constexpr double steps_per_s = 60;

  /// The skeleton and the rig must outlive this object.
  SpringBones(const Skeleton& skeleton, const SpringRig& rig);

  /// Advances by `step_s`, and writes the springs' rotations into `pose`. After a jump in time or
  /// position the springs restart at rest. `place` is the model-to-world transform.
  void update(std::span<Transform> pose, double step_s, Vec3 wind_m_s = Vec3(0),
              const Transform& place = {});

  /// Takes over the motion of another rig on the same body, as after a change of clothes. Springs
  /// are matched by their joints' names, and those that are new start at rest.
  void carry_on_from(const SpringBones& earlier, Vec3 wind_m_s = Vec3(0));

 private:
  struct Link {
    const SpringChain* chain;
    const SpringJoint* settings;
    Vec4 tail;  ///< In the joint's space.
    /// The tail in the centre's space, and the joint's rotation, at the last two steps.
    Vec4 now{0}, before{0};
    Quat rotation = no_rotation, rotation_before = no_rotation;
    Quat goal = no_rotation;  ///< The rotation that it springs back to.
  };

  /// A collider in the world.
  struct Placed {
    Vec4 start, span;
    Vec4 reach;  ///< The span over its length squared, or a plane's normal.
    float radius_m;
    bool inside, plane;
  };

  void restart(Vec3 wind_m_s);
  void carry(int joint);
  void place_colliders();
  void step(Vec3 wind_m_s);
  void swing(Link& link, Vec3 wind_m_s);

  const Skeleton* skeleton_;
  const SpringRig* rig_;
  std::vector<Link> links_;  ///< In the order of their joints.
  /// Sorted lists of joints: those that carry colliders or centres, those whose matrices change as
  /// the links swing, and the union of the two.
  std::vector<int> bearers_, swung_, used_;
  std::vector<int> centres_;
  Pose last_pose_, step_pose_;
  Transform last_place_;
  Mat4 step_place_{1};
  std::optional<Vec3> last_hips_;
  std::vector<Mat4> matrices_, inverses_;  ///< For each joint. Only centres have an inverse.
  std::vector<Placed> placed_;
  double time_s_ = 0;
  long steps_ = 0;
};

}  // namespace baolero
