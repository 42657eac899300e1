#pragma once

#include <array>
#include <span>

#include "baolero/animate/body_shape.hpp"

namespace baolero {

/// A change to a pose: a shift of the hips in leg lengths, and then a rotation vector for each
/// joint that gives way to the floor, in its parent's axes.
using Correction = std::array<Vec3, 16>;

/// For each hand and foot, how much it keeps its rotation in the world as its limb moves.
using HeldEnds = PerBone<float>;

HumanPose corrected(const HumanPose& pose, const Correction& correction, const HeldEnds& held);

struct JointSpot {
  Bone bone;
  Vec3 spot;
};

/// One step of whole-body IK against the floor. Contacts are linearised and solved by projected
/// Gauss-Seidel, as in Catto, "Iterative Dynamics with Temporal Coherence". Their forces are
/// bounded, so a part that cannot reach does not drag the body out of shape.
class ContactStep {
 public:
  /// Both must outlive it.
  ContactStep(const Proportions& proportions, const BodyShape& shape);

  /// Moves `correction` towards one that meets the frame's contacts and the spots.
  void improve(const PerformanceFrame& frame, const HeldEnds& held,
               std::span<const JointSpot> spots, Correction& correction);

 private:
  /// One distance that should be 0, or at least 0. Lengths are in leg lengths.
  struct Constraint {
    struct Term {
      std::size_t joint;
      Vec3 slope;  ///< Of the distance, as this entry of the correction changes in world axes.
    };
    float distance = 0;
    float max_pull = 0;
    std::array<Term, 8> terms{};
    std::size_t count = 0;
    float force = 0;
    float give = 0;  ///< The change in the distance for a unit of force.
  };

  void add_point(const PosedBody& body, Bone bone, Vec3 point, Vec3 way, float distance_m,
                 float pull);
  void add_pads(const PerformanceFrame& frame, const PosedBody& body, const HeldEnds& held,
                std::span<const JointSpot> spots);
  void add_hinge_stops(const HumanPose& pose, const PosedBody& body);
  Correction solve(const Correction& so_far);

  const Proportions* proportions_;
  const BodyShape* shape_;
  float leg_m_;
  PerBone<std::size_t> joint_of_;  ///< The bone's index in a correction, or 0 if it has none.
  std::vector<Constraint> constraints_;
  std::vector<Vec3> lows_;
};

}  // namespace baolero
