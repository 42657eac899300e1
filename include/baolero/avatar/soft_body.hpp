#pragma once

#include <vector>

#include "baolero/core/spring.hpp"
#include "baolero/rig/skeleton.hpp"

namespace baolero {

/// A round, soft torso, such as the bun's. Positions are in model space at rest.
struct SoftBody {
  /// The joints that the torso is skinned to. Each is a leaf that sits on a bone of the spine, so
  /// that scaling it scales nothing else.
  std::vector<int> flesh;
  /// The height that stays put as the body stretches.
  float base_y_m = 0;
  /// An ellipsoid around the torso, which moves with the chest. Hands stay out of it, and it stays
  /// above the floor.
  Vec3 hull_centre{0};
  Vec3 hull_radii{1};
  /// Each hand collides as a sphere, whose centre is `hand_offset_m` beyond the wrist.
  float hand_radius_m = 0;
  float hand_offset_m = 0;
  /// The fraction of a forward bow that is kept. A full bow would hide a round body's face and
  /// legs.
  float bow_share = 0.45f;
  /// The frequency and damping of its wobble.
  float frequency_hz = 3.2f;
  float damping_ratio = 0.3f;
};

/// A change of shape that keeps volume: a stretch in height, and a lean that grows with height.
struct Squash {
  float stretch = 1;
  Vec3 lean{0};  ///< Sideways metres for each metre of height.

  Vec3 scale() const;
  Vec3 move(const SoftBody& body, Vec3 point) const;
};

/// The simulation state of a soft body.
struct Wobble {
  Spring spring;
  Vec3 chest{0};
  Vec3 chest_velocity{0};
  int frames_seen = 0;
};

/// Advances the wobble to a new pose. A jolt of the chest excites it, and a crouch squashes it.
Squash advance(Wobble& wobble, const SoftBody& body, const Proportions& proportions,
               const HumanPose& pose, float step_s);

/// Reduces a forward bow to `bow_share`, and keeps the legs' direction.
void soften_bow(const SoftBody& body, const Proportions& proportions, HumanPose& pose);

/// Swings each arm outward, whole, until its elbow and hand are clear of the squashed body.
void keep_arms_outside(const SoftBody& body, const Squash& squash, const Proportions& proportions,
                       HumanPose& pose);

/// The height of the hull's lowest point.
float hull_bottom_m(const SoftBody& body, const Proportions& proportions, const HumanPose& pose);

}  // namespace baolero
