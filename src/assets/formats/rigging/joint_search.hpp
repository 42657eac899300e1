#pragma once

#include <functional>
#include <tuple>

#include "draft.hpp"
#include "joint_name.hpp"

namespace baolero::loading {

/// Looks up a draft's joints by name, place and skin, and records which are the humanoid's bones.
class JointSearch {
 public:
  explicit JointSearch(Draft& draft);

  const Skeleton& skeleton() const { return *skeleton_; }
  int at(Bone bone) const { return skeleton_->humanoid[bone]; }
  /// Does nothing if the bone has a joint already, or the joint is another bone.
  void set(Bone bone, int joint);
  bool is_mapped(int joint) const;
  /// Whether any of the humanoid's bones hangs from it.
  bool holds_bone(int joint) const;

  const JointName& name(int joint) const { return names_[joint]; }
  int parent(int joint) const { return skeleton_->joints[joint].parent; }
  Vec3 place(int joint) const { return places_[joint]; }
  float distance(int a, int b) const { return glm::distance(place(a), place(b)); }
  /// Whether the joint, or one below it, moves skin. In a file with no skin, every joint does.
  bool carries_skin(int joint) const { return carries_skin_[joint] || !has_skin_; }
  bool moves_own_skin(int joint) const { return has_own_skin_[joint]; }
  /// A joint that only steers or smooths a bone, the node of a skinned mesh, or part of another
  /// character. In a rig that marks its deforming joints, as Rigify does, it is every joint without
  /// the mark.
  bool is_helper(int joint) const;

  /// The joints that pass a test and are not helpers, parents first.
  std::vector<int> all(const std::function<bool(int)>& test) const;
  /// The likeliest joint of that name and side below `top`, or `no_joint`.
  int best(Term term, std::optional<Side> side, int top = 0) const;
  /// Of two joints with like names, the greater is likelier to be the bone.
  std::tuple<bool, bool, int> rank(int joint) const;

  /// The lowest joint that is, or is above, both. `no_joint` if either is.
  int common(int a, int b) const;
  /// From the top down, without either end or any helper.
  std::vector<int> between(int top, int bottom) const;

 private:
  /// A file of several characters gives each a namespace, as in 2:hips. The first is the humanoid.
  void mark_other_bodies();

  Skeleton* skeleton_;
  std::vector<JointName> names_;
  std::vector<Vec3> places_;
  std::vector<bool> has_own_skin_, carries_skin_, only_bears_mesh_, of_other_body_;
  bool has_skin_ = false;
  bool marks_deforming_ = false;
};

/// The hand is mapped already.
void map_fingers(JointSearch& joints, Side side);

/// Names, in a warning, the joints that look like bones which the humanoid lacks.
void warn_of_unmapped(Draft& draft, const JointSearch& joints, const BoneMap& given);

}  // namespace baolero::loading
