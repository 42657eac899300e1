#include "baolero/animate/full_body.hpp"

#include <algorithm>

#include "baolero/animate/ik.hpp"
#include "baolero/core/least_squares.hpp"

/// Nine numbers place the trunk: the hips' shift, the pelvis's turn and the spine's bend. Limbs are
/// solved exactly afterwards, so here they count only as how far they reach. Lengths are in leg
/// lengths.
namespace baolero {
namespace {

using Trunk = std::array<float, 9>;
using Misfits = std::array<float, 31>;

/// How unwilling the body is to use each of the nine, and the range of each.
constexpr Trunk reluctance{0.5f, 0.42f, 0.5f, 0.3f, 0.9f, 0.9f, 0.35f, 0.55f, 0.6f};
constexpr Trunk least_trunk{-9, -9, -9, -0.25f, -0.6f, -0.4f, -0.4f, -0.8f, -0.5f};
constexpr Trunk most_trunk{9, 9, 9, 1.25f, 0.6f, 0.4f, 0.75f, 0.8f, 0.5f};

Vec3 part_of(const Trunk& trunk, std::size_t first) {
  return {trunk[first], trunk[first + 1], trunk[first + 2]};
}

/// Scales a miss so that its pull stops growing, and a far target cannot drag the body over.
float capped(float miss) { return 1 / std::sqrt(std::hypot(1.f, miss / 0.05f)); }

/// How far a value is outside a range. It starts gently, as the search would stall on a kink.
float excess(float value, float least, float most) {
  const float beyond = value - std::clamp(value, least, most);
  return beyond * std::abs(beyond) / (std::abs(beyond) + 0.04f);
}

class TrunkFit {
 public:
  TrunkFit(const FullBodyIk& ik, const Proportions& proportions, const HumanPose& pose)
      : ik_(&ik),
        proportions_(&proportions),
        pose_(pose),
        before_(pose_body(proportions, pose)),
        leg_m_(proportions.leg_length_m()) {
    if (ik.hips.rotation)
      pose_.rotations[Bone::hips] =
          blend(pose.rotations[Bone::hips], *ik.hips.rotation, ik.hips.weight);
    heading_ = glm::angleAxis(heading_of(pose_.rotations[Bone::hips]), y_axis);
    PerSide<Vec3> stood;
    for (const Side side : both_sides) {
      stood[side] = before_.positions[leg(side).end];
      feet_[side] = goal(ik.feet[side], leg(side).end);
    }
    balance_ = centre_of_mass(before_, stood) - support(stood) + support(feet_);
  }

  const PosedBody& before() const { return before_; }

  Vec3 goal(const Effector& effector, Bone bone) const {
    return blend(before_.positions[bone], effector.position, effector.weight);
  }

  HumanPose pose_for(const Trunk& trunk) const {
    HumanPose pose = pose_;
    pose.travel += heading_ * part_of(trunk, 0);
    pose.rotations[Bone::hips] =
        from_rotation_vector(heading_ * part_of(trunk, 3)) * pose.rotations[Bone::hips];
    const std::array spine{Bone::spine, Bone::chest, Bone::upper_chest};
    const auto present = [&](Bone bone) {
      return proportions_->offset(bone) != Vec3(0) || bone == Bone::spine;
    };
    const Quat bend = from_rotation_vector(
        part_of(trunk, 6) / static_cast<float>(std::ranges::count_if(spine, present)));
    for (const Bone bone : spine)
      if (present(bone)) pose.rotations[bone] *= bend;
    return pose;
  }

  Misfits operator()(const Trunk& trunk) const {
    const PosedBody body = pose_body(*proportions_, pose_for(trunk));
    Misfits misfits{};
    std::size_t count = 0;
    const auto add = [&](float value) { misfits.at(count++) = value; };
    for (std::size_t i = 0; i < trunk.size(); ++i) {
      const bool held = i >= 3 && i < 6 && ik_->hips.rotation;
      const float natural = i == 3 && !held ? -trunk[1] : 0;  // A squat leans forward.
      add((trunk[i] - natural) * (reluctance[i] + (held ? 10 * ik_->hips.weight : 0)));
      if (i >= 3) add(3 * excess(trunk[i], least_trunk[i], most_trunk[i]));
    }
    const float floor_m = std::min(feet_[Side::left].y, feet_[Side::right].y);
    for (const Side side : both_sides) {
      const Limb limb = arm(side);
      Vec3 hand = goal(ik_->hands[side], limb.end);
      hand.y = std::max(hand.y, floor_m - proportions_->rest[Bone::left_foot].y);
      const float short_by = excess(glm::distance(body.positions[limb.upper], hand) / leg_m_, 0,
                                    reach_m(limb, 0.87f) / leg_m_);
      add(7 * std::min(5 * ik_->hands[side].weight, 1.f) * short_by * capped(short_by));
      const float span_m = glm::distance(body.positions[leg(side).upper], feet_[side]);
      add(25 * excess(span_m / leg_m_, 0, reach_m(leg(side), 0.97f) / leg_m_));
      for (const Bone bone : {leg(side).upper, limb.upper}) {
        const float least_m = std::min(floor_m + 0.4f * leg_m_, before_.positions[bone].y);
        add(6 * excess((body.positions[bone].y - least_m) / leg_m_, 0, 9));
      }
    }
    for (const auto& [effector, bone] :
         {std::pair(&ik_->hips, Bone::hips), {&ik_->head, Bone::head}}) {
      const Vec3 miss = (goal(*effector, bone) - body.positions[bone]) / leg_m_;
      for (int axis = 0; axis < 3; ++axis)
        add(8 * std::min(5 * effector->weight, 1.f) * miss[axis] * capped(glm::length(miss)));
    }
    const Vec3 off = (centre_of_mass(body, feet_) - balance_) / leg_m_ * (1 - ik_->hips.weight);
    for (const int axis : {0, 2}) add(off[axis] * (3 + 30 * glm::length(flatten(off))));
    return misfits;
  }

 private:
  /// A share of a limb's length, or as far as the pose already has it stretched.
  float reach_m(Limb limb, float share) const {
    return std::max(share * proportions_->length_m(limb),
                    glm::distance(before_.positions[limb.upper], before_.positions[limb.end]));
  }

  /// With Dempster's shares of a body's mass. Knees go forward as the legs fold.
  Vec3 centre_of_mass(const PosedBody& body, const PerSide<Vec3>& feet) const {
    const auto& at = body.positions;
    Vec3 centre = 0.2f * at[Bone::hips] + 0.18f * at[Bone::chest] + 0.12f * at[Bone::neck] +
                  0.08f * at[Bone::head];
    for (const Side side : both_sides) {
      const Vec3 hip = at[leg(side).upper];
      const float fold = 1 - glm::dot(hip - feet[side], hip - feet[side]) / (leg_m_ * leg_m_);
      const Vec3 knee = (hip + feet[side] + heading_ * z_axis * leg_m_ * fold) / 2.f;
      centre += 0.05f * (at[arm(side).upper] + hip) + 0.075f * knee + 0.035f * feet[side];
    }
    return centre;
  }

  /// Between the feet, or over one if the other is lifted.
  Vec3 support(const PerSide<Vec3>& feet) const {
    const float higher = (feet[Side::left].y - feet[Side::right].y) / leg_m_;
    return blend(feet[Side::left], feet[Side::right], ramp(-0.2f, 0.2f, higher));
  }

  const FullBodyIk* ik_;
  const Proportions* proportions_;
  HumanPose pose_;
  PosedBody before_;
  float leg_m_;
  Quat heading_{};
  PerSide<Vec3> feet_;
  Vec3 balance_{};
};

}  // namespace

void solve(const FullBodyIk& ik, const Proportions& proportions, HumanPose& pose) {
  const TrunkFit fit(ik, proportions, pose);
  pose = fit.pose_for(least_squares(Trunk{}, fit, 60));
  const auto turn_to = [&](Bone bone, Quat wanted, float share) {
    const Quat parent = pose_body(proportions, pose).rotations[parent_bone(bone)];
    pose.rotations[bone] = blend(pose.rotations[bone], glm::conjugate(parent) * wanted, share);
  };
  const auto follow = [&](const Effector& effector, Bone bone) {
    if (effector.rotation) turn_to(bone, *effector.rotation, effector.weight);
  };
  const auto& before = fit.before().rotations;
  follow(ik.head, Bone::head);
  for (const Side side : both_sides) {
    turn_to(leg(side).upper, before[leg(side).upper], 1);
    reach(proportions, pose, leg(side), knee_axis, fit.goal(ik.feet[side], leg(side).end));
    turn_to(leg(side).end, before[leg(side).end], 1);
    follow(ik.feet[side], leg(side).end);

    // An arm hangs as it did, and does not swing back with a bowing chest.
    const Limb limb = arm(side);
    turn_to(limb.upper, before[limb.upper], 0.8f);
    const Effector& hand = ik.hands[side];
    if (hand.weight <= 0) continue;
    const Quat wrist = pose.rotations[limb.end];
    reach(proportions, pose, limb, elbow_axis(side),
          blend(pose_body(proportions, pose).positions[limb.end], hand.position, hand.weight));
    pose.rotations[limb.end] = wrist;
    follow(hand, limb.end);
  }
}

}  // namespace baolero
