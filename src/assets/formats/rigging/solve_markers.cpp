#include "baolero/animate/hinge_limb.hpp"
#include "baolero/animate/retarget.hpp"
#include "baolero/core/filter.hpp"
#include "markers.hpp"

/// Nothing here knows which way is up, or the units. `to_performance` finds those afterwards.
namespace baolero::loading {
namespace {

class MarkerBody {
 public:
  explicit MarkerBody(SpotPaths spots) : spots_(std::move(spots)) {
    find_hips();
    find_ankles();
    find_knees();
  }

  bool has(Spot spot) const { return !spots_[spot][Side::left].empty(); }
  std::size_t size() const { return spots_[Spot::hip][Side::left].size(); }
  Vec3 middle(Spot spot, std::size_t t) const {
    return (at(spot, Side::left, t) + at(spot, Side::right, t)) / 2.f;
  }

  /// In the markers' own units.
  BodyLengths lengths() const {
    BodyLengths lengths{usual(Spot::hip, Spot::knee), usual(Spot::knee, Spot::ankle),
                        width(Spot::hip)};
    const float scale = (lengths.thigh_m + lengths.shin_m) / human_proportions().leg_length_m();
    for (float* length :
         {&lengths.torso_m, &lengths.shoulder_width_m, &lengths.upper_arm_m, &lengths.forearm_m})
      *length *= scale;
    if (!has_arms()) return lengths;
    lengths.shoulder_width_m = width(Spot::shoulder);
    lengths.upper_arm_m = usual(Spot::shoulder, Spot::elbow);
    lengths.forearm_m = usual(Spot::elbow, Spot::wrist);
    return lengths;
  }

  bool has_arms() const { return has(Spot::shoulder) && has(Spot::elbow) && has(Spot::wrist); }

  std::vector<HumanPose> solve(float fps) const {
    std::vector<HumanPose> poses = tabulate(size(), [&](std::size_t t) { return pose_trunk(t); });
    pose_head(poses);
    for (const Side side : both_sides) {
      pose_leg(poses, side, fps);
      pose_arm(poses, side, fps);
      if (has_arms()) pose_hand(poses, side);
    }
    return poses;
  }

 private:
  Vec3 at(Spot spot, Side side, std::size_t t) const { return spots_[spot][side][t]; }
  Vec3 across(Spot spot, std::size_t t) const {
    return at(spot, Side::left, t) - at(spot, Side::right, t);
  }
  Vec3 span(Spot from, Spot to, Side side, std::size_t t) const {
    return at(to, side, t) - at(from, side, t);
  }

  float usual(Spot from, Spot to, float share = 0.5f) const {
    return percentile(
        tabulate(size(), [&](std::size_t t) { return glm::length(span(from, to, Side::left, t)); }),
        share);
  }

  float width(Spot spot) const {
    return percentile(tabulate(size(), [&](std::size_t t) { return glm::length(across(spot, t)); }),
                      0.5f);
  }

  template <class Place>
  void make(Spot spot, Spot like, Place place) {
    for (const Side side : both_sides)
      spots_[spot][side] =
          tabulate(spots_[like][side].size(), [&](std::size_t t) { return place(side, t); });
  }

  /// With Bell's shares of the pelvis's width.
  void find_hips() {
    if (has(Spot::hip)) return;
    if (!has(Spot::pelvis_front) || !has(Spot::pelvis_back))
      throw BadFile("no hips were found among its markers",
                    "Name them as docs/reference/motion.md lists, such as LHip and RHip.");
    make(Spot::hip, Spot::pelvis_front, [&](Side side, std::size_t t) {
      const Vec3 left = across(Spot::pelvis_front, t);
      const Vec3 ahead = middle(Spot::pelvis_front, t) - middle(Spot::pelvis_back, t);
      return middle(Spot::pelvis_front, t) + rotation_from_axes(left, glm::cross(ahead, left)) *
                                                 for_side(side, Vec3(0.36f, -0.3f, -0.19f)) *
                                                 glm::length(left);
    });
  }

  /// A marker on the skin lies outside its joint. A detector's keypoint, which comes with hips of
  /// its own and no markers on the pelvis, does not.
  void move_inward(Spot outer, Spot joint, float hip_widths) {
    const float share = has(Spot::pelvis_front) ? hip_widths : 0;
    make(joint, outer, [&](Side side, std::size_t t) {
      return at(outer, side, t) - across(Spot::hip, t) * (share * outward(side));
    });
  }

  void find_ankles() {
    if (!has(Spot::ankle)) move_inward(Spot::outer_ankle, Spot::ankle, 0.2f);
    if (has(Spot::ankle)) return;
    if (!has(Spot::heel) || !has(Spot::toe))
      throw BadFile("no feet were found among its markers",
                    "Name them as docs/reference/motion.md lists, such as LAnkle and RAnkle.");
    make(Spot::ankle, Spot::heel, [&](Side side, std::size_t t) {
      const Vec3 foot = span(Spot::heel, Spot::toe, side, t);
      const Vec3 up = direction_or(glm::cross(foot, across(Spot::hip, t)), Vec3(0));
      return at(Spot::heel, side, t) + 0.27f * foot + 0.15f * glm::length(foot) * up;
    });
  }

  /// With no marker, a knee bends forward by as much as the leg is short of its longest.
  void find_knees() {
    if (!has(Spot::knee)) move_inward(Spot::outer_knee, Spot::knee, 0.28f);
    if (has(Spot::knee)) return;
    const float longest = 1.003f * usual(Spot::hip, Spot::ankle, 0.98f);
    make(Spot::knee, Spot::hip, [&](Side side, std::size_t t) {
      const Vec3 limb = span(Spot::hip, Spot::ankle, side, t);
      const float out = std::sqrt(std::max(longest * longest - glm::dot(limb, limb), 0.f));
      return at(Spot::hip, side, t) +
             (limb + out * direction_or(glm::cross(across(Spot::hip, t), -limb), Vec3(0))) / 2.f;
    });
  }

  static Quat chest_of(const HumanPose& pose) {
    return pose_body({}, pose).rotations[Bone::upper_chest];
  }

  HumanPose pose_trunk(std::size_t t) const {
    const Vec3 legs = direction_or(middle(Spot::hip, t) - middle(Spot::ankle, t), y_axis);
    const Vec3 trunk =
        has(Spot::shoulder) ? middle(Spot::shoulder, t) - middle(Spot::hip, t) : legs;
    // A bow is shared between the hips and the spine.
    const Quat hips = rotation_from_axes(across(Spot::hip, t), turn_towards(trunk, legs, 0.25f));
    const Quat chest = has(Spot::shoulder) ? rotation_from_axes(across(Spot::shoulder, t),
                                                                turn_towards(trunk, legs, -0.15f))
                                           : hips;
    HumanPose pose;
    pose.rotations[Bone::hips] = hips;
    for (const Bone bone : {Bone::spine, Bone::chest, Bone::upper_chest})
      pose.rotations[bone] = scale_rotation(glm::conjugate(hips) * chest, 1.f / 3);
    return pose;
  }

  /// Markers sit anywhere on a head, so its usual turn from the chest is taken as straight ahead.
  void pose_head(std::vector<HumanPose>& poses) const {
    if (!has(Spot::face) || !has(Spot::shoulder) || (!has(Spot::ear) && !has(Spot::crown))) return;
    const auto turns = tabulate(size(), [&](std::size_t t) {
      const Vec3 base = middle(has(Spot::ear) ? Spot::ear : Spot::shoulder, t);
      const Vec3 side = has(Spot::ear) ? across(Spot::ear, t) : middle(Spot::crown, t) - base;
      return glm::conjugate(chest_of(poses[t])) *
             rotation_from_axes(middle(Spot::face, t) - base, side);
    });
    Quat sum(0, 0, 0, 0);
    for (const Quat turn : turns) sum += glm::dot(turn, turns[0]) < 0 ? -turn : turn;
    for (std::size_t t = 0; t < size(); ++t)
      poses[t].rotations[Bone::neck] = poses[t].rotations[Bone::head] = from_rotation_vector(
          glm::clamp(to_rotation_vector(turns[t] * glm::conjugate(glm::normalize(sum))), -1.2f,
                     1.2f) /
          2.f);
  }

  Vec3 way(Spot from, Spot to, Side side, std::size_t t, Quat parent) const {
    return for_side(side, glm::conjugate(parent) * direction_or(span(from, to, side, t), y_axis));
  }

  static void set_limb(HumanPose& pose, Limb limb, Side side, const LimbAnatomy& anatomy,
                       const LimbAngles& angles) {
    pose.rotations[limb.upper] = for_side(side, angles.upper);
    pose.rotations[limb.lower] = for_side(side, glm::angleAxis(angles.bend, anatomy.hinge_axis));
  }

  void pose_leg(std::vector<HumanPose>& poses, Side side, float fps) const {
    const auto local = [&](Spot from, Spot to, std::size_t t) {
      return way(from, to, side, t, poses[t].rotations[Bone::hips]);
    };
    const auto foot = [&](std::size_t t) {
      return has(Spot::toe) ? local(has(Spot::heel) ? Spot::heel : Spot::ankle, Spot::toe, t)
                            : Vec3(0);
    };
    const auto angles = solve_hinge_limb(
        leg_anatomy,
        tabulate(size(),
                 [&](std::size_t t) {
                   return LimbTarget{local(Spot::hip, Spot::knee, t),
                                     local(Spot::knee, Spot::ankle, t), -0.25f * foot(t)};
                 }),
        fps);
    for (std::size_t t = 0; t < size(); ++t) {
      set_limb(poses[t], leg(side), side, leg_anatomy, angles[t]);
      const Quat shin = angles[t].upper * glm::angleAxis(angles[t].bend, knee_axis);
      poses[t].rotations[leg(side).end] =
          for_side(side, rotation_between(z_axis, glm::conjugate(shin) * foot(t)));
    }
  }

  void pose_arm(std::vector<HumanPose>& poses, Side side, float fps) const {
    const auto angles = solve_hinge_limb(
        arm_anatomy,
        tabulate(size(),
                 [&](std::size_t t) {
                   if (!has_arms())
                     return LimbTarget{glm::normalize(Vec3(0.22f, -1, 0)),
                                       glm::normalize(Vec3(0.17f, -1, 0.35f))};
                   const Quat chest = chest_of(poses[t]);
                   return LimbTarget{way(Spot::shoulder, Spot::elbow, side, t, chest),
                                     way(Spot::elbow, Spot::wrist, side, t, chest)};
                 }),
        fps);
    for (std::size_t t = 0; t < size(); ++t)
      set_limb(poses[t], arm(side), side, arm_anatomy, angles[t]);
  }

  /// Two markers across the wrist turn the hand over, and one on the knuckles bends it.
  void pose_hand(std::vector<HumanPose>& poses, Side side) const {
    const bool turns = has(Spot::wrist_thumb) && has(Spot::wrist_little);
    if (!turns && !has(Spot::knuckle)) return;
    for (std::size_t t = 0; t < size(); ++t) {
      const Limb limb = arm(side);
      const Quat forearm = pose_body({}, poses[t]).rotations[limb.lower];
      const auto local = [&](Spot from, Spot to) { return way(from, to, side, t, forearm); };
      const float twist =
          turns ? angle_about(x_axis, z_axis, local(Spot::wrist_little, Spot::wrist_thumb)) : 0;
      const Vec3 along = has(Spot::knuckle) ? local(Spot::wrist, Spot::knuckle) : x_axis;
      poses[t].rotations[limb.end] =
          for_side(side, rotation_between(x_axis, along) * glm::angleAxis(twist, x_axis));
    }
  }

  SpotPaths spots_;
};

}  // namespace

LoadedMotion solve_markers(const Markers& markers, float fps, Draft& draft) {
  const MarkerBody body(find_spots(markers, fps));
  if (!body.has_arms()) draft.warn("no arms were found among its markers, so they hang");
  const BodyLengths lengths = body.lengths();
  if (!(std::min({lengths.thigh_m, lengths.shin_m, lengths.hip_width_m, lengths.upper_arm_m,
                  lengths.forearm_m, lengths.shoulder_width_m}) > 1e-6f))
    throw BadFile("some of its markers are all in one place",
                  "Check their names and their columns.");
  const Skeleton& skeleton = draft.avatar.skeleton = make_skeleton(human_proportions(lengths));
  const RestPose rest(skeleton);
  const std::vector<HumanPose> poses = body.solve(fps);
  LoadedMotion motion = retarget_draft(
      draft,
      {.fps = fps, .frames = poses.size(), .pose = [&](std::size_t t, std::span<Transform> joints) {
         apply_pose(skeleton, rest, poses[t], 1, joints);
         joints[0].translation = body.middle(Spot::hip, t);
       }});
  motion.bones.clear();
  return motion;
}

}  // namespace baolero::loading
