#include <algorithm>

#include "baolero/animate/four_legs.hpp"
#include "baolero/animate/ik.hpp"
#include "baolero/animate/liven.hpp"
#include "baolero/core/filter.hpp"
#include "four_legged_gait.hpp"

/// Each step here undoes one in four_legs.cpp, as far as it can be undone.
namespace baolero {
namespace {

class TwoLegMapper {
 public:
  TwoLegMapper(const Proportions& body, const Performance& animal)
      : body_(body),
        animal_(animal),
        leg_m_(std::max(body.rest[Bone::left_upper_leg].y - body.rest[Bone::left_foot].y, 1e-6f)) {}

  Performance map() const {
    // A body that stands side-on looks back at the audience, which shows how far it has turned.
    constexpr float glance_s = 2;
    const auto looks =
        blur(tabulate(animal_.frames.size(), [&](std::size_t t) { return look(t).y; }), animal_.fps,
             glance_s);
    Performance person = animal_;
    person.clean = false;
    for (std::size_t t = 0; t < person.frames.size(); ++t)
      person.frames[t].pose =
          stand_up(t, std::clamp(-looks[t] / gait::look_back_share, 0.f, gait::most_side_on));
    return person;
  }

 private:
  /// The turn of the head from the trunk.
  Vec3 look(std::size_t t) const {
    const auto& own = animal_.frames[t].pose.rotations;
    return to_rotation_vector(own[Bone::neck] * own[Bone::head]);
  }

  HumanPose stand_up(std::size_t t, float side_on) const {
    const PosedBody posed = pose_body(body_, animal_.frames[t].pose);
    const Quat trunk = posed.rotations[Bone::hips];
    const Quat course = glm::angleAxis(heading_of(trunk), y_axis);
    const Quat heading = glm::angleAxis(-side_on, y_axis) * course;
    const float pitch = -std::asin(std::clamp((trunk * z_axis).y, -1.f, 1.f));
    const float roll = std::asin(std::clamp((trunk * x_axis).y, -1.f, 1.f));

    // In leg lengths. Four legs hide a dancer's soft knees.
    constexpr float soft_knees = 0.04f;
    constexpr float deepest_dip = 0.4f;
    const Vec3 hind =
        (posed.positions[Bone::left_upper_leg] + posed.positions[Bone::right_upper_leg]) / 2.f;
    const float length_m = body_.rest[Bone::left_upper_arm].z - body_.rest[Bone::left_upper_leg].z;
    const float rise = (hind.y - body_.rest[Bone::left_upper_leg].y) / leg_m_;
    HumanPose pose{(flatten(hind) + course * z_axis * (length_m / 2)) / leg_m_};
    pose.travel.y = std::max(rise < 0 ? rise / gait::dip_share : rise, -deepest_dip) - soft_knees;

    constexpr float deepest_bow = 25 * degree;
    const Vec3 lean(std::clamp(pitch / gait::bow_share, 0.f, deepest_bow), 0,
                    std::clamp(roll / gait::roll_share, -deepest_bow, deepest_bow));
    pose.rotations[Bone::hips] = heading;
    for (const Bone bone : {Bone::spine, Bone::chest, Bone::upper_chest})
      pose.rotations[bone] = from_rotation_vector(lean / 3.f);
    const Vec3 gaze =
        (look(t) + Vec3(gait::level_head_share * pitch, gait::look_back_share * side_on, roll)) /
        gait::look_shares;
    pose.rotations[Bone::neck] = pose.rotations[Bone::head] =
        from_rotation_vector(glm::clamp(gaze - lean, -1.f, 1.f) / 2.f);

    for (const Side side : both_sides) {
      place_foot(pose, side, hoof_of(posed, leg(side), course));
      place_hand(pose, side, hoof_of(posed, arm(side), course));
      relax_fingers(pose, side);
    }
    return pose;
  }

  /// In leg lengths, and in the axes of the body's course.
  struct Hoof {
    Vec3 from_top;  ///< From its leg's top joint.
    float lift;     ///< Above its height at rest.
  };

  Hoof hoof_of(const PosedBody& posed, Limb limb, Quat course) const {
    const Vec3 place = posed.positions[limb.end];
    return {glm::conjugate(course) * (place - posed.positions[limb.upper]) / leg_m_,
            std::max(place.y - body_.rest[limb.end].y, 0.f) / leg_m_};
  }

  void place_foot(HumanPose& pose, Side side, const Hoof& hoof) const {
    constexpr float longest_stride = 0.45f;
    constexpr float stance_width = 0.04f;
    const Limb limb = leg(side);
    const Vec3 stride =
        glm::clamp(flatten(hoof.from_top) / gait::stride_shares.z, -longest_stride, longest_stride);
    // Feet do not cross, as hooves may while the hindquarters swing round.
    const Vec3 step(
        outward(side) * std::max(outward(side) * stride.x + stance_width, -stance_width),
        hoof.lift / gait::lift_share, stride.z);
    const Vec3 under =
        flatten(pose_body(adult_, pose).positions[limb.upper]) + y_axis * adult_.rest[limb.end].y;
    reach(adult_, pose, limb, knee_axis,
          under + pose.rotations[Bone::hips] * step * adult_.leg_length_m());
  }

  /// A lifted foreleg is a raised arm. One that steps is an arm that swings, bent at the elbow.
  void place_hand(HumanPose& pose, Side side, const Hoof& hoof) const {
    // From the left shoulder, in metres.
    constexpr Vec3 lowered_m{0.1f, -0.34f, 0.2f};
    constexpr Vec3 least_raised_m{0.08f, 0.12f, 0.12f};
    constexpr Vec3 most_raised_m{0.3f, 0.46f, 0.12f};
    constexpr float swing_m = 0.5f;
    const Vec3 paw = for_side(side, hoof.from_top);
    const Vec3 raised =
        glm::clamp((paw - gait::paw_offset) / gait::paw_shares, least_raised_m, most_raised_m);
    const Vec3 lowered = lowered_m + swing_m * Vec3(std::abs(paw.x) / 2, hoof.lift - pose.travel.y,
                                                    std::min(paw.z, 0.3f));
    const float share = ramp(0.15f, 0.5f, hoof.lift);

    const Limb limb = arm(side);
    pose.rotations[limb.upper] = for_side(side, blend(glm::angleAxis(-70 * degree, z_axis),
                                                      glm::angleAxis(-80 * degree, x_axis), share));
    const PosedBody posed = pose_body(adult_, pose);
    reach(adult_, pose, limb, elbow_axis(side),
          posed.positions[limb.upper] +
              posed.rotations[Bone::upper_chest] * for_side(side, blend(lowered, raised, share)));
    pose.rotations[limb.end] = no_rotation;
  }

  const Proportions& body_;
  const Performance& animal_;
  Proportions adult_ = human_proportions();
  float leg_m_;
};

}  // namespace

Performance on_two_legs(const Proportions& body, const Performance& animal) {
  return TwoLegMapper(body, animal).map();
}

}  // namespace baolero
