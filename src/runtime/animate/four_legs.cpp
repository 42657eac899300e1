#include "baolero/animate/four_legs.hpp"

#include <algorithm>

#include "baolero/animate/footwork.hpp"
#include "baolero/animate/ik.hpp"

#include "baolero/core/filter.hpp"
#include "four_legged_gait.hpp"

/// Each pair of legs is walked as a biped of its own, which `plant_feet` locks to the floor. The
/// body then spans the two, and its real legs reach for their feet.
namespace baolero {
namespace {

constexpr float rearing_pitch = 52 * degree;

/// What the person does, one value for each frame.
struct Cues {
  std::vector<PosedBody> bodies;
  std::vector<Quat> headings;
  std::vector<float> side_on;
  /// 1 where the person is down on the floor. The animal stays on its hooves.
  std::vector<float> floor_work;
  std::vector<float> rearing;
  PerSide<std::vector<float>> pawing;
};

Cues read_cues(const Performance& person, float most_side_on) {
  const std::size_t count = person.frames.size();
  const Proportions adult = human_proportions();
  Cues cues{
      tabulate(count, [&](std::size_t t) { return pose_body(adult, person.frames[t].pose); })};
  float yaw = 0;
  const auto yaws = blur(
      tabulate(count,
               [&](std::size_t t) {
                 return yaw = wrap_angle(heading_of(cues.bodies[t].rotations[Bone::hips]), yaw);
               }),
      person.fps, 0.12f);
  cues.headings = tabulate(count, [&](std::size_t t) { return glm::angleAxis(yaws[t], y_axis); });

  // It faces the way that it walks, and does not go like a crab.
  const auto paces = derivative(
      tabulate(count, [&](std::size_t t) { return person.frames[t].pose.travel; }), person.fps);
  const auto ahead = blur(
      tabulate(count, [&](std::size_t t) { return glm::dot(paces[t], cues.headings[t] * z_axis); }),
      person.fps, 0.6f);
  cues.side_on =
      tabulate(count, [&](std::size_t t) { return most_side_on * ramp(0.7f, 0.25f, ahead[t]); });

  const auto raised_m = [&](std::size_t t, Side side) {
    return cues.bodies[t].positions[arm(side).end].y - cues.bodies[t].positions[arm(side).upper].y;
  };
  // A flick of the arms is too short to answer.
  const auto held = [&](auto wish, float lead_s) {
    return smooth_envelope(running_min(tabulate(count, wish), person.fps, 0.05f), person.fps,
                           lead_s);
  };
  cues.floor_work =
      held([&](std::size_t t) { return is_floor_work(person.frames[t]) ? 1.f : 0.f; }, 0.8f);
  cues.rearing = held(
      [&](std::size_t t) {
        return ramp(0.08f, 0.22f, std::min(raised_m(t, Side::left), raised_m(t, Side::right)));
      },
      0.35f);
  for (const Side side : both_sides)
    cues.pawing[side] = held(
        [&](std::size_t t) {
          return ramp(0.12f, 0.25f, raised_m(t, side) - raised_m(t, opposite(side))) *
                 ramp(-0.15f, 0, raised_m(t, side));
        },
        0.25f);
  return cues;
}

/// A biped whose legs are a little shorter than a pair of the body's, so that those always reach.
Proportions biped_for(const Proportions& body, Limb limb) {
  const float half_m = 0.495f * (body.rest[limb.upper].y - body.rest[limb.end].y);
  Proportions biped = human_proportions({half_m, half_m, 2 * body.rest[limb.upper].x});
  const float rise_m = body.rest[limb.end].y - biped.rest[Bone::left_foot].y;
  for (Vec3& place : biped.rest.values) place.y += rise_m;
  for (const Side side : both_sides)
    biped.rest[toes(side)] = flatten(biped.rest[leg(side).end]) + z_axis * biped.heel_m;
  biped.toe_m = 0;
  return biped;
}

struct Pair {
  Proportions biped;
  Performance walk;

  void add_frame(Vec3 hips, Quat heading) {
    HumanPose& pose = walk.frames.emplace_back().pose;
    pose.travel = (hips - biped.rest[Bone::hips]) / biped.leg_length_m();
    pose.rotations[Bone::hips] = heading;
  }

  /// Where the last frame's ankle goes to copy one of the person's, with a shorter stride.
  Vec3 copy_step(const Cues& cues, Side side, Side theirs) const {
    const std::size_t t = walk.frames.size() - 1;
    const Proportions adult = human_proportions();
    const auto& joints = cues.bodies[t].positions;
    const Vec3 ankle = joints[leg(theirs).end];
    Vec3 stride = glm::inverse(cues.headings[t]) * flatten(ankle - joints[Bone::hips]) -
                  flatten(adult.rest[leg(theirs).end]);
    stride *= gait::stride_shares * Vec3(side == theirs ? 1 : -1, 1, 1);
    const PosedBody posed = pose_body(biped, walk.frames[t].pose);
    const float scale = biped.leg_length_m() / adult.leg_length_m();
    const float height_m =
        std::max(gait::lift_share * scale * (ankle.y - adult.rest[Bone::left_foot].y), 0.f) *
        (1 - cues.floor_work[t]);
    return flatten(posed.positions[leg(side).upper]) +
           posed.rotations[Bone::hips] * stride * scale +
           y_axis * (biped.rest[Bone::left_foot].y + height_m);
  }

  void place(Side side, Vec3 ankle, bool planted) {
    reach(biped, walk.frames.back().pose, leg(side), knee_axis, ankle);
    walk.frames.back().planted[side] = planted;
  }

  PosedBody at(std::size_t t) const { return pose_body(biped, walk.frames[t].pose); }
};

class QuadrupedMapper {
 public:
  QuadrupedMapper(const Proportions& body, const Performance& person, bool side_on)
      : body_(body),
        person_(person),
        cues_(read_cues(person, side_on ? gait::most_side_on : 0)),
        hind_{biped_for(body, leg(Side::left)), {person.fps}},
        fore_{biped_for(body, arm(Side::left)), {person.fps}},
        length_m_(body.rest[Bone::left_upper_arm].z - body.rest[Bone::left_upper_leg].z) {}

  Performance map() {
    Performance result = person_;
    for (std::size_t t = 0; t < result.frames.size(); ++t) walk_hind(t);
    plant_feet(hind_.biped, hind_.walk);
    for (std::size_t t = 0; t < result.frames.size(); ++t) walk_fore(t);
    plant_feet(fore_.biped, fore_.walk);
    for (std::size_t t = 0; t < result.frames.size(); ++t) {
      result.frames[t].pose = span(t);
      result.frames[t].planted = hind_.walk.frames[t].planted;
      result.frames[t].supported = {};
    }
    return result;
  }

 private:
  Quat heading(std::size_t t) const {
    return glm::angleAxis(cues_.side_on[t], y_axis) * cues_.headings[t];
  }
  bool stands(std::size_t t, Side side) const {
    return person_.frames[t].planted[side] || cues_.floor_work[t] > 0.9f;
  }
  /// The turn of one of the person's bones from their heading.
  Vec3 lean(std::size_t t, Bone bone) const {
    return to_rotation_vector(glm::inverse(cues_.headings[t]) * cues_.bodies[t].rotations[bone]);
  }

  void walk_hind(std::size_t t) {
    Vec3 travel = person_.frames[t].pose.travel;
    if (travel.y > 0) travel.y *= 1 - cues_.floor_work[t];
    // A dancer's soft knees would be a slouch on four legs, so only a real dip shows.
    if (travel.y < 0)
      travel.y = std::max(gait::dip_share * (travel.y - 0.1f * std::tanh(travel.y / 0.1f)), -0.35f);
    travel.y -= 0.04f * cues_.rearing[t];
    hind_.add_frame(hind_.biped.rest[Bone::hips] + travel * hind_.biped.leg_length_m() -
                        heading(t) * z_axis * (length_m_ / 2),
                    heading(t));
    for (const Side side : both_sides)
      hind_.place(side, hind_.copy_step(cues_, side, side), stands(t, side));
  }

  void walk_fore(std::size_t t) {
    const float bow = std::clamp(gait::bow_share * lean(t, Bone::upper_chest).x, 0.f, 14 * degree);
    const float rearing = cues_.rearing[t];
    const Quat trunk = heading(t) * glm::angleAxis(std::lerp(bow, -rearing_pitch, rearing), x_axis);
    const Vec3 chest = hind_.at(t).positions[Bone::hips] + trunk * z_axis * length_m_;
    fore_.add_frame(chest, heading(t));
    for (const Side side : both_sides) {
      // A lifted hoof moves as the hand does, in front of the chest.
      const auto& joints = cues_.bodies[t].positions;
      const Vec3 hand =
          glm::inverse(cues_.headings[t]) * (joints[arm(side).end] - joints[arm(side).upper]);
      const Vec3 paw =
          gait::paw_offset + gait::paw_shares * hand - z_axis * (0.08f * outward(side) * rearing);
      const Vec3 lifted =
          fore_.at(t).positions[leg(side).upper] + heading(t) * paw * fore_.biped.leg_length_m();
      const float lift = std::max(rearing, cues_.pawing[side][t]);
      const bool alone = cues_.pawing[opposite(side)][t] > 0.02f && person_.frames[t].planted[side];
      const Side theirs = opposite(side);
      fore_.place(side, glm::mix(fore_.copy_step(cues_, side, theirs), lifted, lift),
                  lift < 0.02f && (stands(t, theirs) || alone));
    }
  }

  HumanPose span(std::size_t t) const {
    const PosedBody hind = hind_.at(t);
    const PosedBody fore = fore_.at(t);
    const float rise_m = fore.positions[Bone::hips].y - hind.positions[Bone::hips].y;
    const float pitch = -std::asin(std::clamp(rise_m / length_m_, -1.f, 1.f));
    const float roll =
        std::clamp(gait::roll_share * lean(t, Bone::upper_chest).z, -8 * degree, 8 * degree);
    HumanPose pose;
    const Quat trunk = pose.rotations[Bone::hips] =
        heading(t) * glm::angleAxis(pitch, x_axis) * glm::angleAxis(roll, z_axis);
    const Vec3 hip = body_.rest[Bone::left_upper_leg];
    const Vec3 hips = hind.positions[Bone::hips] +
                      trunk * (body_.rest[Bone::hips] - Vec3(0, hip.y, hip.z)) -
                      y_axis * std::abs(roll * hip.x);
    pose.travel = (hips - body_.rest[Bone::hips]) / body_.leg_length_m();

    // The head stays nearly level, and turns back towards the audience.
    const Vec3 look =
        gait::look_shares * glm::clamp(lean(t, Bone::head), -1.f, 1.f) +
        Vec3(-gait::level_head_share * pitch, -gait::look_back_share * cues_.side_on[t], -roll);
    pose.rotations[Bone::neck] = pose.rotations[Bone::head] = from_rotation_vector(look / 2.f);
    for (const Side side : both_sides) {
      const auto follow = [&](Limb limb, Vec3 hinge, const PosedBody& pair, float dangle) {
        pose.rotations[limb.upper] = glm::inverse(trunk) * heading(t);
        reach(body_, pose, limb, hinge, pair.positions[leg(side).end]);
        const Quat flat = glm::inverse(pose_body(body_, pose).rotations[limb.lower]) *
                          pair.rotations[leg(side).end];
        pose.rotations[limb.end] = glm::slerp(flat, glm::angleAxis(25 * degree, x_axis), dangle);
      };
      const auto dangle = [&](const PosedBody& pair) {
        return ramp(0.05f, 0.4f,
                    (pair.positions[leg(side).end].y - body_.rest[Bone::left_foot].y) /
                        body_.leg_length_m());
      };
      // A hock points back, and a foreleg's knee forward.
      follow(leg(side), -x_axis, hind, dangle(hind));
      follow(arm(side), x_axis, fore, dangle(fore));
    }
    return pose;
  }

  const Proportions& body_;
  const Performance& person_;
  Cues cues_;
  Pair hind_, fore_;
  float length_m_;
};

}  // namespace

Performance on_four_legs(const Proportions& body, const Performance& person, bool side_on) {
  return QuadrupedMapper(body, person, side_on).map();
}

}  // namespace baolero
