#include <algorithm>

#include "joint_search.hpp"

/// Rigs disagree on the names of most bones, but all call a hand a hand. So the head, hands and
/// feet are found by name, and what lies between them by its place in the hierarchy. Where the
/// hierarchy is not that of a body, as in rigs that rely on constraints, names decide.
namespace baolero::loading {
namespace {

/// How the three bones of a limb are named.
struct LimbTerms {
  Term upper, lower, end;
};

constexpr LimbTerms arm_terms{Term::upper_arm, Term::lower_arm, Term::hand};
constexpr LimbTerms leg_terms{Term::upper_leg, Term::lower_leg, Term::foot};

class HumanoidMapper {
 public:
  explicit HumanoidMapper(JointSearch& joints) : joints_(joints) {}

  void map() {
    joints_.set(Bone::head, joints_.best(Term::head, {}));
    joints_.set(Bone::head, joints_.best(Term::rigify_head, {}));
    for (const Side side : both_sides) {
      joints_.set(arm(side).end, joints_.best(Term::hand, side));
      joints_.set(arm(side).end, joints_.best(Term::metacarpal, side));
      joints_.set(leg(side).end, joints_.best(Term::foot, side));
    }
    if (!has({Bone::head, Bone::left_hand, Bone::right_hand, Bone::left_foot, Bone::right_foot}))
      return;
    for (const Side side : both_sides) {
      map_limb(arm(side), side, arm_terms);
      map_limb(leg(side), side, leg_terms);
    }
    if (!has({Bone::left_upper_arm, Bone::right_upper_arm, Bone::left_upper_leg,
              Bone::right_upper_leg}))
      return;
    const bool nested = map_nested_trunk();
    if (!nested) map_named_trunk();
    joints_.set(Bone::jaw, find_on(Bone::head, Term::jaw, {}));
    for (const Side side : both_sides) {
      map_shoulder(side, nested);
      joints_.set(toes(side), find_on(leg(side).end, Term::toes, side));
      joints_.set(side == Side::left ? Bone::left_eye : Bone::right_eye,
                  find_on(Bone::head, Term::eye, side));
      map_fingers(joints_, side);
    }
  }

 private:
  int at(Bone bone) const { return joints_.at(bone); }
  const JointName& name(int joint) const { return joints_.name(joint); }
  bool has(std::initializer_list<Bone> bones) const {
    return std::ranges::all_of(bones, [&](Bone bone) { return at(bone) != no_joint; });
  }
  int common(Bone left) const { return joints_.common(at(left), at(mirror_bone(left))); }
  float body_size() const { return joints_.distance(at(Bone::head), at(Bone::left_foot)); }
  bool coincide(int a, int b) const {
    constexpr float same_place_share = 0.002f;
    return joints_.distance(a, b) < same_place_share * body_size();
  }
  /// The highest joint of a chain that has such a name, or `no_joint`.
  int first_named(std::span<const int> chain, Term term) const {
    const auto found =
        std::ranges::find_if(chain, [&](int joint) { return name(joint).has(term); });
    return found == chain.end() ? no_joint : *found;
  }

  /// A joint of that name below a bone, or else one that moves skin anywhere in the file.
  int find_on(Bone bone, Term term, std::optional<Side> side) const {
    if (const int below = joints_.best(term, side, at(bone)); below != no_joint) return below;
    if (term == Term::toes)
      if (const int sideless = joints_.best(term, {}, at(bone)); sideless != no_joint)
        return sideless;
    const int loose = joints_.best(term, side);
    const bool deforms =
        loose != no_joint && (joints_.moves_own_skin(loose) || name(loose).has(Term::deform));
    return deforms ? loose : no_joint;
  }

  /// The forearm or the shin, wherever it hangs.
  int find_lower_by_name(Side side, const LimbTerms& terms) const {
    const int named = joints_.best(terms.lower, side);
    const int vague = terms.end == Term::foot ? joints_.best(Term::leg, side) : no_joint;
    if (named == no_joint) return vague;
    const bool is_pole =
        !joints_.carries_skin(named) && vague != no_joint && joints_.carries_skin(vague);
    return is_pole ? vague : named;
  }

  void map_limb(Limb limb, Side side, const LimbTerms& terms) {
    const int end = at(limb.end);
    std::vector<int> chain = joints_.between(common(limb.end), end);
    std::erase_if(chain,
                  [&](int joint) { return name(joint).has(terms.end) && coincide(joint, end); });
    // A foot may hang from controls that lie all round it, and are no leg.
    constexpr float shortest_limb_share = 0.15f;
    const bool is_limb = chain.size() >= 2 && joints_.distance(chain[chain.size() - 2], end) >
                                                  shortest_limb_share * body_size();
    joints_.set(limb.lower, first_named(chain, terms.lower));
    if (!is_limb) joints_.set(limb.lower, find_lower_by_name(side, terms));
    if (chain.size() >= 2) joints_.set(limb.lower, chain.back());
    if (at(limb.lower) == no_joint) return;

    const std::vector<int> above = joints_.between(common(limb.end), at(limb.lower));
    const bool hangs_well = !above.empty() && (is_limb || name(above.back()).side() == side);
    int upper = hangs_well ? above.back() : joints_.best(terms.upper, side);
    if (upper == no_joint && !above.empty()) upper = above.back();
    if (upper != no_joint) joints_.set(limb.upper, top_of_bone(upper, at(limb.lower), terms.upper));
  }

  /// In Auto-Rig Pro, an upper arm or a thigh starts with its twist joint, and the joint that has
  /// its name lies halfway down.
  int top_of_bone(int upper, int lower, Term term) const {
    constexpr float longer_by = 1.2f;
    constexpr float in_line = 20 * degree;
    const Vec3 bone = joints_.place(upper) - joints_.place(lower);
    for (int joint = 1; joint < std::ssize(joints_.skeleton().joints); ++joint) {
      const JointName& own = name(joint);
      const Vec3 whole = joints_.place(joint) - joints_.place(lower);
      if (own.has(Term::twist) && own.has(term) && own.side() == name(upper).side() &&
          joints_.carries_skin(joint) && glm::length(whole) > longer_by * glm::length(bone) &&
          angle_between(whole, bone) < in_line)
        return joint;
    }
    return upper;
  }

  /// The joints are in order from the hips up.
  void map_spine(std::span<const int> spine) {
    if (!spine.empty()) joints_.set(Bone::spine, spine[0]);
    if (spine.size() > 1) joints_.set(Bone::chest, spine[spine.size() / 2]);
    if (spine.size() > 2) joints_.set(Bone::upper_chest, spine.back());
  }

  /// False if the head and the arms do not hang from one chest.
  bool map_nested_trunk() {
    const int top = joints_.common(common(Bone::left_upper_arm), at(Bone::head));
    const int pelvis = common(Bone::left_upper_leg);
    int base = joints_.common(top, pelvis);
    // 3ds Max may hang the thighs from the spine.
    if (base > 0 && name(base).has(Term::spine) && name(joints_.parent(base)).has(Term::hips))
      base = joints_.parent(base);
    if (top == base || joints_.is_helper(top)) return false;
    if (has({Bone::hips}) && is_below(joints_.skeleton(), top, at(Bone::hips)))
      base = at(Bone::hips);

    std::vector<int> spine = joints_.between(base, top);
    // 3ds Max hangs the arms from the neck.
    const bool from_neck = !spine.empty() && name(top).has(Term::neck);
    if (!from_neck) spine.push_back(top);
    const std::vector<int> neck = joints_.between(top, at(Bone::head));
    joints_.set(Bone::neck, from_neck ? top : first_named(neck, Term::neck));
    if (!neck.empty()) joints_.set(Bone::neck, neck[0]);

    // The two halves of the body may meet far below the waist, as at MMD's centre.
    constexpr float farthest_hips_share = 0.2f;
    const bool too_low = joints_.distance(base, spine[0]) > farthest_hips_share * body_size() &&
                         joints_.distance(pelvis, spine[0]) < joints_.distance(base, spine[0]) &&
                         !is_below(joints_.skeleton(), top, pelvis);
    joints_.set(Bone::hips, too_low ? pelvis : base);
    map_spine(spine);
    return true;
  }

  /// The midline's joints of such a name, from the farthest from the head to the nearest.
  std::vector<int> find_stack(Term term) const {
    std::vector<int> named = joints_.all([&](int joint) {
      return name(joint).has(term) && !name(joint).side() && joints_.carries_skin(joint) &&
             !joints_.is_mapped(joint);
    });
    std::ranges::stable_sort(named, std::greater{}, [&](int joint) { return joints_.rank(joint); });
    constexpr std::size_t most_joints = 32;
    std::vector<int> stack;
    for (const int joint : named)
      if (stack.size() < most_joints &&
          std::ranges::none_of(stack, [&](int kept) { return coincide(kept, joint); }))
        stack.push_back(joint);
    std::ranges::stable_sort(stack, std::greater{},
                             [&](int joint) { return joints_.distance(joint, at(Bone::head)); });
    return stack;
  }

  void map_named_trunk() {
    for (const Term term : {Term::neck, Term::rigify_neck})
      if (const std::vector<int> necks = find_stack(term); !necks.empty())
        joints_.set(Bone::neck, necks[0]);
    joints_.set(Bone::hips, joints_.best(Term::hips, {}));
    std::vector<int> spine = find_stack(Term::spine);
    if (has({Bone::neck}))
      std::erase_if(spine, [&](int joint) {
        return joints_.distance(joint, at(Bone::head)) <=
               joints_.distance(at(Bone::neck), at(Bone::head));
      });
    // Rigify counts the hips as the first bone of the spine.
    if (!has({Bone::hips}) && !spine.empty()) {
      joints_.set(Bone::hips, spine[0]);
      spine.erase(spine.begin());
    }
    map_spine(spine);
  }

  void map_shoulder(Side side, bool nested) {
    const int upper = at(arm(side).upper);
    std::vector<int> chain = joints_.between(common(Bone::left_upper_arm), upper);
    std::erase_if(chain, [&](int joint) { return coincide(joint, upper); });
    joints_.set(shoulder(side), first_named(chain, Term::shoulder));
    if (!nested)
      joints_.set(shoulder(side), joints_.best(Term::shoulder, side));
    else if (!chain.empty())
      joints_.set(shoulder(side), chain.back());
  }

  JointSearch& joints_;
};

bool is_required(Bone bone) {
  const auto in = [&](Limb limb) {
    return bone == limb.upper || bone == limb.lower || bone == limb.end;
  };
  return bone == Bone::hips || bone == Bone::spine || bone == Bone::head ||
         std::ranges::any_of(both_sides, [&](Side side) { return in(arm(side)) || in(leg(side)); });
}

void check_humanoid(Draft& draft) {
  Skeleton& skeleton = draft.avatar.skeleton;
  const bool has_ends = std::ranges::all_of(
      std::array{Bone::head, Bone::left_hand, Bone::right_hand, Bone::left_foot, Bone::right_foot},
      [&](Bone bone) { return skeleton.has(bone); });
  const std::string hint =
      std::string(has_ends ? "Name those bones" : "Name its head, hands and feet") + " with " +
      bone_map_flag(draft) + " FILE; see docs/reference/avatars.md.";
  std::string missing;
  for (const Bone bone : all_bones)
    if (is_required(bone) && !skeleton.has(bone)) add_to_list(missing, bone_name(bone));
  if (!missing.empty()) throw BadFile("no humanoid was found in it: it lacks " + missing, hint);
  for (const Bone bone : all_bones) {
    if (bone == Bone::hips || !skeleton.has(bone)) continue;
    const Bone parent = present_parent(skeleton, bone);
    const int joint = skeleton.humanoid[bone];
    const Bone first =
        *std::ranges::find(all_bones, joint, [&](Bone other) { return skeleton.humanoid[other]; });
    const bool out_of_place =
        has_fixed_hierarchy(draft) && !is_below(skeleton, joint, skeleton.humanoid[parent]);
    if (!out_of_place && first == bone) continue;
    const std::string fault = "its " + std::string(bone_name(bone)) +
                              (out_of_place ? " is not below its " : " is also its ") +
                              std::string(bone_name(out_of_place ? parent : first));
    if (is_required(bone)) throw BadFile(fault, hint);
    draft.warn(fault + ", and is not moved");
    skeleton.humanoid[bone] = no_joint;
  }
}

}  // namespace

void map_humanoid(Draft& draft, const BoneMap& given) {
  Skeleton& skeleton = draft.avatar.skeleton;
  for (const auto& [bone, name] : given) {
    if (name.empty()) continue;
    const auto found =
        std::ranges::find(skeleton.joints.begin() + 1, skeleton.joints.end(), name, &Joint::name);
    if (found == skeleton.joints.end())
      throw BadFile("it has no node called \"" + name + "\"",
                    "Correct " + std::string(bone_name(bone)) + " in the bone map.");
    skeleton.humanoid[bone] = static_cast<int>(found - skeleton.joints.begin());
  }
  JointSearch joints(draft);
  if (!draft.is_vrm) HumanoidMapper(joints).map();
  for (const auto& [bone, name] : given)
    if (name.empty()) skeleton.humanoid[bone] = no_joint;
  check_humanoid(draft);
  warn_of_unmapped(draft, joints, given);
}

}  // namespace baolero::loading
