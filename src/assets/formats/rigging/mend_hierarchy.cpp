#include <algorithm>
#include <ranges>

#include "draft.hpp"
#include "joint_name.hpp"

namespace baolero::loading {
namespace {

/// A bone as a line from its joint to the next.
struct BoneLine {
  Vec3 start, span;

  /// 0 at the start and 1 at the end.
  float share_at(Vec3 point) const {
    return glm::dot(point - start, span) / std::max(glm::dot(span, span), 1e-20f);
  }
  float distance_to(Vec3 point) const {
    return glm::distance(point, start + span * std::clamp(share_at(point), 0.f, 1.f));
  }
};

/// The middle of the vertices that each joint moves. A mesh with no skin counts only if it hangs
/// from a joint of a skin, as eyes and teeth do, and so not if it is scenery.
std::map<int, Vec3> skin_centres(const Draft& draft, std::span<const Mat4> world) {
  std::vector<Vec4> sums(draft.binds.size(), Vec4(0));
  for (const Vertex& vertex : draft.avatar.mesh.vertices) {
    const Skin& skin = vertex.skin;
    const Vec4 weights = skin.weights == Vec4(0) ? Vec4(1, 0, 0, 0) : skin.weights;
    for (int i = 0; i < 4; ++i)
      if (weights[i] > 0) sums[skin.joints[i]] += Vec4(vertex.position, 1) * weights[i];
  }
  std::vector<bool> in_skin(world.size());
  for (const Bind& bind : draft.binds)
    if (bind.skin >= 0) in_skin[bind.joint] = true;
  std::map<int, Vec4> by_joint;
  for (std::size_t i = 0; i < sums.size(); ++i) {
    const Bind& bind = draft.binds[i];
    const int parent = draft.avatar.skeleton.joints[bind.joint].parent;
    if (sums[i].w > 0 && (bind.skin >= 0 || (parent != no_joint && in_skin[parent])))
      by_joint.try_emplace(bind.joint, 0).first->second +=
          world[bind.joint] * bind.to_joint * sums[i];
  }
  std::map<int, Vec3> centres;
  for (const auto& [joint, sum] : by_joint) centres[joint] = Vec3(sum) / sum.w;
  return centres;
}

/// Chooses a parent for each joint.
class ParentChooser {
 public:
  explicit ParentChooser(Draft& draft)
      : skeleton_(draft.avatar.skeleton), world_(rest_matrices(skeleton_)) {
    for (const Joint& joint : skeleton_.joints) parents.push_back(joint.parent);
    for (const Bone bone : all_bones)
      if (skeleton_.has(bone)) hang_bone(bone);

    std::vector<bool> holds_bone(parents.size());
    for (const int bone : skeleton_.humanoid.values)
      for (int joint = bone; joint != no_joint; joint = parents[joint]) holds_bone[joint] = true;
    std::vector<int> left_behind;
    for (const auto& [joint, centre] : skin_centres(draft, world_))
      if (!holds_bone[joint] && !hang_deformer(joint, centre)) left_behind.push_back(joint);
    if (!left_behind.empty())
      draft.warn("these joints move skin but lie apart from the body, so they stay still: " +
                 list_joints(skeleton_, left_behind));
  }

  std::vector<int> parents;

 private:
  int at(Bone bone) const { return skeleton_.humanoid[bone]; }
  Vec3 place(Bone bone) const { return world_[at(bone)][3]; }

  /// The nearest joint above that is a bone of the humanoid, or `no_joint`.
  int bone_above(int joint) const {
    joint = parents[joint];
    while (joint != no_joint && !std::ranges::contains(skeleton_.humanoid.values, joint))
      joint = parents[joint];
    return joint;
  }

  bool hangs_from(int joint, int top) const {
    while (joint != no_joint && joint != top) joint = parents[joint];
    return joint == top;
  }

  void hang_bone(Bone bone) {
    const int wanted = bone == Bone::hips ? no_joint : at(present_parent(skeleton_, bone));
    if (bone_above(at(bone)) != wanted) parents[at(bone)] = std::max(wanted, 0);
  }

  /// A bone with nothing after it carries on the way that it came.
  BoneLine line_of(Bone bone) const {
    const auto* next = std::ranges::find_if(all_bones, [&](Bone other) {
      return other != Bone::hips && skeleton_.has(other) &&
             present_parent(skeleton_, other) == bone;
    });
    const bool is_last =
        next == all_bones.end() || bone == Bone::head || *next >= Bone::left_thumb_metacarpal;
    return {place(bone), is_last ? (place(bone) - place(present_parent(skeleton_, bone))) / 2.f
                                 : place(*next) - place(bone)};
  }

  /// The bone of a limb that a twist joint or a second copy of the limb, such as MMD's, lies along.
  std::optional<Bone> limb_bone_along(int joint) const {
    constexpr std::array limb_terms{Term::twist,     Term::upper_arm, Term::lower_arm, Term::hand,
                                    Term::upper_leg, Term::lower_leg, Term::leg,       Term::foot};
    constexpr float slack_share = 0.1f;
    const JointName name(skeleton_.joints[joint].name);
    const std::optional<Side> side = name.side();
    if (!side || !name.has_any(limb_terms)) return std::nullopt;
    const Vec3 own = world_[joint][3];
    const bool is_upper = name.has(Term::upper_arm) || name.has(Term::upper_leg);
    const bool is_end = (name.has(Term::hand) || name.has(Term::foot)) && !name.has(Term::twist);
    const auto lies_along = [&](Bone bone) {
      const BoneLine line = line_of(bone);
      return line.distance_to(own) < slack_share * glm::length(line.span);
    };
    for (const Limb limb : {arm(*side), leg(*side)}) {
      if (is_end && lies_along(limb.end)) return limb.end;
      if (!is_upper && lies_along(limb.lower)) return limb.lower;
      if (lies_along(limb.upper)) return limb.upper;
    }
    return std::nullopt;
  }

  /// The bone whose skin is at a place, if the body is near it.
  std::optional<Bone> bone_near(Vec3 centre) const {
    // In leg lengths. The trunk is thicker than a limb, so its skin lies farther from its bones.
    constexpr float trunk_allowance = 0.1f;
    constexpr float farthest = 0.5f;
    const float leg_length = glm::distance(place(Bone::left_upper_leg), place(Bone::left_foot));
    std::optional<Bone> nearest;
    float least = farthest * leg_length;
    for (const Bone bone : all_bones) {
      if (!skeleton_.has(bone) || parent_bone(bone) == Bone::head ||
          bone >= Bone::left_thumb_metacarpal)
        continue;
      const float distance = line_of(bone).distance_to(centre) +
                             (bone > Bone::head ? trunk_allowance * leg_length : 0);
      if (distance >= least) continue;
      least = distance;
      // A chin is nearer to the neck's bone than to the head's.
      nearest = bone == Bone::neck ? Bone::head : bone;
    }
    return nearest;
  }

  /// For a joint that moves skin and is not a bone. False if nothing on the body can carry it.
  bool hang_deformer(int joint, Vec3 centre) {
    const int above = bone_above(joint);
    const std::optional<Bone> along = limb_bone_along(joint);
    if (above != no_joint) {
      // On the body, a joint only moves out along a limb, as Biped's twist joints must.
      if (along && !hangs_from(above, at(*along))) parents[joint] = at(*along);
      return true;
    }
    const JointName name(skeleton_.joints[joint].name);
    std::optional<Bone> bone = along ? along : bone_near(centre);
    if (bone == Bone::head && skeleton_.has(Bone::neck) &&
        (name.has(Term::neck) || name.has(Term::spine)))
      bone = Bone::neck;
    // What lies by the legs, and is on neither side, is a stand or a floor.
    const bool underfoot = !along && !name.side() && bone && *bone >= Bone::left_upper_leg &&
                           *bone <= Bone::right_toes;
    if (!bone || underfoot) return false;
    parents[joint] = at(*bone);
    return true;
  }

  const Skeleton& skeleton_;
  std::vector<Mat4> world_;
};

}  // namespace

void mend_hierarchy(Draft& draft) {
  const std::vector<int> parents = ParentChooser(draft).parents;
  Skeleton& skeleton = draft.avatar.skeleton;
  if (std::ranges::equal(parents, skeleton.joints, {}, {}, &Joint::parent)) return;
  const std::vector<Mat4> world = rest_matrices(skeleton);
  const std::vector<Joint> before = skeleton.joints;
  skeleton.joints.resize(1);
  std::vector<int> moved_to(before.size(), no_joint);
  moved_to[0] = 0;
  for (int joint = 1; joint < std::ssize(before); ++joint) {
    // A parent must come before its children.
    std::vector<int> waiting;
    for (int each = joint; moved_to[each] == no_joint; each = parents[each])
      waiting.push_back(each);
    for (const int each : std::views::reverse(waiting)) {
      const int parent = parents[each];
      moved_to[each] = draft.add_joint(
          {before[each].name, moved_to[parent],
           parent == before[each].parent ? before[each].rest
                                         : decompose(glm::inverse(world[parent]) * world[each])});
    }
  }
  for (int& joint : skeleton.humanoid.values)
    if (joint != no_joint) joint = moved_to[joint];
  for (Bind& bind : draft.binds) bind.joint = moved_to[bind.joint];
}

}  // namespace baolero::loading
