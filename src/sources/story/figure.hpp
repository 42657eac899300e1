#pragma once

#include "baolero/cast/sculpt.hpp"
#include "baolero/scenery/scenery.hpp"
#include "physique.hpp"

/// From a plan to positions, paths, timings and poses.
namespace baolero::staging {

inline Quat turned(float heading) { return glm::angleAxis(heading, y_axis); }
inline float heading_along(Vec3 way) { return std::atan2(way.x, way.z); }

/// The line across the stage on which actors stand, and the one on which props lie.
inline constexpr float actors_z_m = 0.2f;
inline constexpr float props_z_m = 0.95f;

/// Keys are written with a dancer's soft knees, which would be a slouch here.
inline constexpr Vec3 unbend_legs{0, 0.016f, 0};

/// Where someone stands.
struct Footing {
  Vec3 place{0};
  float heading = 0;

  Vec3 ahead(float by_m) const { return place + turned(heading) * z_axis * by_m; }
};

/// Where a key puts the floor under an ankle, for someone who stands there.
Vec3 foothold(const Physique& body, const Footing& footing, const KeyPose& key, Side side);

/// Makes a pose one that this body can take: it has no bones that it lacks, and is no more supple.
void suit_pose(const Physique& body, HumanPose& pose);

/// A key at rest in the world. The legs have their joints' places but not all their turns.
PosedBody pose_key(const Physique& body, const Footing& footing, const KeyPose& key);

/// A prop at the size that suits the cast.
struct SizedProp {
  PropModel shape;
  float scale = 1;
  Bounds box;
};

/// A prop that is in a right hand, or lies somewhere.
struct Holding {
  const SizedProp* thing = nullptr;
  bool turned_round = false;  ///< It is held by the grip for taking.
  std::optional<Transform> lies;

  const Grip& used() const { return turned_round ? thing->shape.take : thing->shape.hold; }
  const Grip& free() const { return turned_round || lies ? thing->shape.hold : thing->shape.take; }
  Vec3 tip() const { return thing->shape.tip * (turned_round ? Vec3(-1, 1, -1) : Vec3(1)); }
  Transform place(const Physique& holder, const PosedBody& body) const;
};

/// One end of a reach, on a particular body or prop.
struct IkGoalEnd {
  SpotOf name;
  SkinSpot skin;  ///< On a prop it is in the prop's space.

  /// The side of the arm that can move it, if any does.
  std::optional<Side> arm(const Physique& body, const Holding& holding) const;
  SurfacePoint at(const Physique& body, const PosedBody& posed, const Holding& holding) const;
};

IkGoalEnd find_end(const SpotOf& name, const Physique& body, const Holding& holding);

struct Link {
  IkGoal reach;
  std::array<IkGoalEnd, 2> ends;
  bool settled = false;  ///< Its skin has been chosen.
};

}  // namespace baolero::staging
