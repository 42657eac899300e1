#include <algorithm>
#include <utility>

#include "baolero/animate/t_pose.hpp"
#include "baolero/core/filter.hpp"
#include "reference_pose.hpp"

/// With no rest pose to go by, a bone's children show which way it points, and a knee or an elbow
/// shows how its limb is rolled. What is left comes from how the joint usually sits, and from the
/// habit of rigs to line a joint's axes up with its parent's.
namespace baolero {
namespace {

float angle_apart(Quat a, Quat b) { return glm::length(to_rotation_vector(a * glm::conjugate(b))); }

Quat mean_rotation(std::span<const Quat> rotations) {
  Quat sum(0, 0, 0, 0);
  for (const Quat rotation : rotations) sum += glm::dot(rotation, sum) < 0 ? -rotation : rotation;
  return glm::normalize(sum);
}

/// The likelier rotation if the estimate is within `slack` of it.
Quat prefer(Quat likelier, Quat estimate, float slack) {
  return angle_apart(likelier, estimate) < slack ? likelier : estimate;
}

/// Swings a bone's rotation so that a direction in its own axes points one way in the model's.
/// With no direction, it does nothing.
struct BoneAim {
  Vec3 own{0};
  Vec3 way{0};

  Quat operator()(Quat rotation) const {
    return own == Vec3(0) ? rotation : rotation_between(rotation * own, way) * rotation;
  }
};

/// How far beyond the middle half of a joint's range, about each of the model's axes, its rest may
/// lie.
constexpr Vec3 twist_slack{45 * degree};
constexpr Vec3 wrist_slack{45 * degree, 0, 20 * degree};
constexpr Vec3 finger_slack{20 * degree, 0, 30 * degree};

/// A joint that is usually turned less than this from its parent is taken to have the same axes.
constexpr float same_axes = 75 * degree;

class RestFinder {
 public:
  RestFinder(const Skeleton& skeleton, std::span<const PosedBody> motion, bool is_heap)
      : skeleton_(&skeleton), motion_(motion), is_heap_(is_heap) {
    constexpr std::size_t most_samples = 1000;
    for (std::size_t t = 0; t < motion.size(); t += 1 + motion.size() / most_samples)
      samples_.push_back(&motion[t]);
  }

  PosedBody find() {
    rest_.positions[Bone::hips] = Vec3(0);
    for (const Bone bone : all_bones) {
      const Bone parent = parent_bone(bone);
      rest_.rotations[bone] =
          skeleton_->has(bone) ? rotation_at_rest(bone) : rest_.rotations[parent];
      rest_.positions[bone] =
          rest_.positions[parent] + rest_.rotations[parent] * offset(parent, bone);
    }
    return rest_;
  }

 private:
  /// The mean place of one joint in the axes of another.
  Vec3 offset(Bone from, Bone to) const {
    Vec3 sum(0);
    for (const PosedBody* body : samples_)
      sum += glm::conjugate(body->rotations[from]) * (body->positions[to] - body->positions[from]);
    return sum / static_cast<float>(samples_.size());
  }

  /// Whether two joints are far enough apart for the line between them to have a direction.
  bool are_apart(Bone from, Bone to) const {
    constexpr float least_share = 0.01f;
    return glm::length(offset(from, to)) >
           least_share * Proportions{motion_[0].positions}.leg_length_m();
  }

  BoneAim aim(Bone bone, Bone next, Vec3 way) const {
    return {are_apart(bone, next) ? direction_or(offset(bone, next), Vec3(0)) : Vec3(0), way};
  }

  /// The bone's rotation in each frame, were its parent at rest.
  std::vector<Quat> turns(Bone bone, BoneAim aimed = {}) const {
    const Bone parent = parent_bone(bone);
    return tabulate(samples_.size(), [&](std::size_t t) {
      const auto& own = samples_[t]->rotations;
      return aimed(rest_.rotations[parent] * glm::conjugate(own[parent]) * own[bone]);
    });
  }

  /// About each axis, the rest is in line with `like`, or a quarter turn from it, if the joint
  /// comes near there. Otherwise it is where the joint usually is.
  Quat usual(Bone bone, Quat like, Vec3 slack, BoneAim aimed = {}) const {
    const std::vector<Quat> seen = turns(bone, aimed);
    const Quat mean = mean_rotation(seen);
    Quat lined_up = aimed(like);
    if (angle_apart(mean, lined_up) > same_axes)
      lined_up = aimed(like * snap_to_axes(glm::conjugate(like) * mean));
    constexpr float rounding = 0.5f * degree;
    Vec3 away(0);
    for (int axis = 0; axis < 3; ++axis) {
      const auto angles = tabulate(seen.size(), [&](std::size_t t) {
        return to_rotation_vector(seen[t] * glm::conjugate(lined_up))[axis];
      });
      const float low = percentile(angles, 0.25f);
      const float high = percentile(angles, 0.75f);
      // A joint that hardly moves is probably at rest already.
      const float margin =
          rounding + slack[axis] * (is_heap_ ? 1 : ramp(4 * degree, 20 * degree, high - low));
      if (low > margin || high < -margin) away[axis] = percentile(angles, 0.5f);
    }
    return aimed(from_rotation_vector(away) * lined_up);
  }

  Quat parent_at_rest(Bone bone) const { return rest_.rotations[parent_bone(bone)]; }

  Quat rotation_at_rest(Bone bone) const {
    if (bone == Bone::hips) return hips();
    if (bone == Bone::neck) return neck();
    if (bone < Bone::head) return spine(bone);
    if (bone == Bone::head) return head();
    for (const Side side : both_sides) {
      const Vec3 out = x_axis * outward(side);
      if (bone == arm(side).upper) return upper_limb(arm(side), out, elbow_axis(side));
      if (bone == leg(side).upper) return upper_limb(leg(side), -y_axis, knee_axis);
      if (bone == arm(side).lower) return lower_limb(arm(side), out);
      if (bone == leg(side).lower) return lower_limb(leg(side), -y_axis);
      if (bone == arm(side).end) return hand(side);
      if (bone == leg(side).end || bone == toes(side)) return foot(side, bone);
    }
    if (bone >= Bone::left_thumb_metacarpal) return usual(bone, parent_at_rest(bone), finger_slack);
    return usual(bone, snap_to_axes(parent_at_rest(bone)), Vec3(0));
  }

  /// The spine starts straight above the middle of the thighs, unless it starts at the hips' joint.
  Quat hips() const {
    const Vec3 left = offset(Bone::hips, Bone::left_upper_leg);
    const Vec3 right = offset(Bone::hips, Bone::right_upper_leg);
    const Vec3 middle = (left + right) / 2.f;
    const Vec3 to_spine = offset(Bone::hips, Bone::spine) - middle;
    const Vec3 to_head = offset(Bone::hips, Bone::head) - middle;
    const bool tells = are_apart(Bone::hips, Bone::spine) &&
                       glm::length(to_spine) > 0.05f * glm::length(to_head) &&
                       angle_between(to_spine, to_head) < 60 * degree;
    const Vec3 across = direction_or(left - right, x_axis);
    const Quat found =
        glm::conjugate(rotation_from_axes(across, reject(tells ? to_spine : to_head, across)));
    return tells ? found : prefer(snap_to_axes(found), found, 30 * degree);
  }

  /// The bone that carries the shoulders is aimed at the neck even if its axes point elsewhere, as
  /// importers point those between its children.
  Quat spine(Bone bone) const {
    const auto later = std::span(all_bones).subspan(std::to_underlying(bone) + 1);
    const Bone next =
        *std::ranges::find_if(later, [&](Bone other) { return skeleton_->has(other); });
    const Quat found =
        usual(bone, snap_to_axes(parent_at_rest(bone)), twist_slack, aim(bone, next, y_axis));
    const bool branches = bone != Bone::neck && next >= Bone::neck;
    return branches ? found : prefer(snap_to_axes(found), found, 20 * degree);
  }

  /// Most necks are modelled leaning forward. One that nearly always leans is taken to rest so.
  Quat neck() const {
    constexpr float least_lean = 8 * degree;
    constexpr float most_lean = 25 * degree;
    const Quat upright = spine(Bone::neck);
    const std::vector<Quat> seen = turns(Bone::neck);
    const float lean = percentile(
        tabulate(
            seen.size(),
            [&](std::size_t t) { return to_rotation_vector(seen[t] * glm::conjugate(upright)).x; }),
        0.1f);
    if (is_heap_ || lean < least_lean) return upright;
    return glm::angleAxis(std::min(lean, most_lean), x_axis) * upright;
  }

  Quat head() const {
    const Quat found = usual(Bone::head, snap_to_axes(parent_at_rest(Bone::head)), Vec3(0));
    if (skeleton_->has(Bone::left_eye) && skeleton_->has(Bone::right_eye)) {
      // If the head's axes point at the eyes, they do not show which way is up, but the eyes' do.
      const Vec3 to_eyes = direction_or(
          offset(Bone::head, Bone::left_eye) + offset(Bone::head, Bone::right_eye), y_axis);
      const Vec3 size = glm::abs(to_eyes);
      if (std::max({size.x, size.y, size.z}) > std::cos(2 * degree)) {
        const Quat eye = mean_rotation(tabulate(samples_.size(), [&](std::size_t t) {
          return glm::conjugate(samples_[t]->rotations[Bone::head]) *
                 samples_[t]->rotations[Bone::left_eye];
        }));
        return snap_to_axes(mean_rotation(turns(Bone::head)) * eye) * glm::conjugate(eye);
      }
    }
    return prefer(snap_to_axes(found), found, 35 * degree);
  }

  Quat upper_limb(Limb limb, Vec3 way, Vec3 hinge_axis) const {
    // Motion capture often bends an elbow about an axis that is 30 degrees from the rig's own.
    const float hinge_slack = (hinge_axis == knee_axis ? 15 : 35) * degree;
    constexpr float least_mean_bend = 0.05f;
    const BoneAim aimed = aim(limb.upper, limb.lower, way);
    const Quat found =
        usual(limb.upper, snap_to_axes(parent_at_rest(limb.upper)), twist_slack, aimed);
    Vec3 bends(0);
    for (const PosedBody* body : samples_) {
      const auto& at = body->positions;
      bends += glm::conjugate(body->rotations[limb.upper]) *
               glm::cross(direction_or(at[limb.lower] - at[limb.upper], Vec3(0)),
                          direction_or(at[limb.end] - at[limb.lower], Vec3(0)));
    }
    if (glm::length(bends) < least_mean_bend * samples_.size()) return found;
    const Quat hinged = glm::angleAxis(angle_about(way, found * bends, hinge_axis), way) * found;
    return prefer(aimed(snap_to_axes(hinged)), hinged, hinge_slack);
  }

  Quat lower_limb(Limb limb, Vec3 way) const {
    return usual(limb.lower, parent_at_rest(limb.lower), twist_slack,
                 aim(limb.lower, limb.end, way));
  }

  /// The knuckles show how a hand lies, but only roughly, as fingers fan out.
  Quat hand(Side side) const {
    const Bone bone = arm(side).end;
    Quat found = usual(bone, parent_at_rest(bone), is_heap_ ? Vec3(same_axes) : wrist_slack);
    // No hand is modelled with its wrist bent far, so such a bend belongs to the motion.
    const Vec3 out = x_axis * outward(side);
    const BoneAim straighten{glm::conjugate(parent_at_rest(bone)) * out, out};
    if (const float bend = angle_between(found * straighten.own, out);
        bend > 25 * degree && bend < same_axes)
      found = straighten(found);
    const Bone index = finger_bone(side, 1, 0);
    const Bone little = finger_bone(side, 4, 0);
    if (!skeleton_->has(index) || !skeleton_->has(little)) return found;
    const Vec3 left =
        direction_or(offset(bone, index) + offset(bone, little), x_axis) * outward(side);
    const Vec3 ahead = offset(bone, index) - offset(bone, little);
    const Quat by_knuckles = glm::conjugate(rotation_from_axes(left, glm::cross(ahead, left)));
    return prefer(parent_at_rest(bone), prefer(found, by_knuckles, 15 * degree), 15 * degree);
  }

  /// A foot lies flat when it stands, and points at its toes.
  Quat foot(Side side, Bone bone) const {
    const Quat mean = mean_rotation(turns(bone));
    const Vec3 usual_up = glm::conjugate(mean) * y_axis;
    Vec3 up = find_sole_up(motion_, side, bone).value_or(usual_up);
    if (angle_between(up, usual_up) > 60 * degree) up = usual_up;
    Vec3 left = glm::conjugate(mean) * x_axis;
    if (bone == toes(side)) return glm::conjugate(rotation_from_axes(left, up));
    // With no toes, a foot probably points along the same one of its axes as the shin does.
    const bool has_toes = are_apart(bone, toes(side));
    const Vec3 along =
        direction_or(has_toes ? offset(bone, toes(side)) : offset(leg(side).lower, bone), up);
    const Vec3 across = glm::cross(up, along);
    if (glm::length(across) > 0.3f && (has_toes || angle_between(across, left) < 30 * degree))
      left = across;
    return glm::conjugate(rotation_from_axes(left, up));
  }

  const Skeleton* skeleton_;
  std::span<const PosedBody> motion_;
  bool is_heap_;
  std::vector<const PosedBody*> samples_;
  PosedBody rest_{.rotations = PerBone<Quat>::filled(no_rotation)};
};

}  // namespace

PosedBody work_out_rest(const Skeleton& skeleton, std::span<const PosedBody> motion, bool is_heap) {
  return RestFinder(skeleton, motion, is_heap).find();
}

}  // namespace baolero
