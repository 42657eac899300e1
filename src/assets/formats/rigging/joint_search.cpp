#include "joint_search.hpp"

#include <algorithm>
#include <set>

namespace baolero::loading {

JointSearch::JointSearch(Draft& draft)
    : skeleton_(&draft.avatar.skeleton),
      names_(joint_names(*skeleton_)),
      has_own_skin_(names_.size()),
      carries_skin_(names_.size()),
      only_bears_mesh_(names_.size()) {
  for (const Mat4& matrix : rest_matrices(*skeleton_)) places_.emplace_back(matrix[3]);
  const std::vector<bool> weighted = weighted_binds(draft);
  for (std::size_t i = 0; i < weighted.size(); ++i) {
    if (!weighted[i]) continue;
    carries_skin_[draft.binds[i].joint] = true;
    if (draft.binds[i].skin >= 0) has_own_skin_[draft.binds[i].joint] = true;
  }
  // A reader adds the bind of a mesh's node just before those of its skin.
  for (std::size_t i = 0; i + 1 < weighted.size(); ++i)
    if (draft.binds[i].skin < 0 && draft.binds[i + 1].skin >= 0)
      only_bears_mesh_[draft.binds[i].joint] = true;
  for (const Bind& bind : draft.binds)
    if (bind.skin >= 0) only_bears_mesh_[bind.joint] = false;
  for (std::size_t joint = 1; joint < names_.size(); ++joint)
    only_bears_mesh_[skeleton_->joints[joint].parent] = false;
  has_skin_ = std::ranges::any_of(has_own_skin_, std::identity{});
  for (int joint = static_cast<int>(names_.size()) - 1; joint > 0; --joint)
    if (carries_skin_[joint]) carries_skin_[parent(joint)] = true;

  const auto is_marked = [&](Term term) {
    return std::ranges::any_of(
        names_, [&](const JointName& own) { return own.has(Term::deform) && own.has(term); });
  };
  marks_deforming_ = is_marked(Term::hand) && is_marked(Term::foot) &&
                     (is_marked(Term::head) || is_marked(Term::rigify_head));
  mark_other_bodies();
}

void JointSearch::mark_other_bodies() {
  const auto namespace_of = [&](std::size_t joint) {
    const std::string& own = skeleton_->joints[joint].name;
    return own.substr(0, own.rfind(':') + 1);
  };
  std::set<std::string> with_feet;
  for (std::size_t joint = 0; joint < names_.size(); ++joint)
    if (names_[joint].has(Term::foot)) with_feet.insert(namespace_of(joint));
  std::optional<std::string> first;
  std::set<std::string> others;
  for (int joint = 0; joint < std::ssize(names_); ++joint) {
    const std::string own = namespace_of(joint);
    if (!name(joint).has(Term::hand) || !carries_skin(joint) || !with_feet.contains(own)) continue;
    if (!first) first = own;
    if (own != first) others.insert(own);
  }
  for (std::size_t joint = 0; joint < names_.size(); ++joint)
    of_other_body_.push_back(others.contains(namespace_of(joint)));
}

void JointSearch::set(Bone bone, int joint) {
  if (!skeleton_->has(bone) && !is_mapped(joint)) skeleton_->humanoid[bone] = joint;
}

bool JointSearch::is_mapped(int joint) const {
  return std::ranges::contains(skeleton_->humanoid.values, joint);
}

bool JointSearch::holds_bone(int joint) const {
  return std::ranges::any_of(skeleton_->humanoid.values,
                             [&](int bone) { return is_below(*skeleton_, bone, joint); });
}

bool JointSearch::is_helper(int joint) const {
  const JointName& own = name(joint);
  if (only_bears_mesh_[joint] || of_other_body_[joint] ||
      (marks_deforming_ && !own.has(Term::deform)))
    return true;
  // Character Creator's neck is called NeckTwist01.
  return own.has(Term::neck) ? own.has(Term::helper) : own.is_helper();
}

std::vector<int> JointSearch::all(const std::function<bool(int)>& test) const {
  std::vector<int> found;
  for (int joint = 1; joint < std::ssize(names_); ++joint)
    if (!is_helper(joint) && test(joint)) found.push_back(joint);
  return found;
}

std::tuple<bool, bool, int> JointSearch::rank(int joint) const {
  return {carries_skin_[joint], has_own_skin_[joint], -name(joint).word_count()};
}

int JointSearch::best(Term term, std::optional<Side> side, int top) const {
  const std::vector<int> named = all([&](int joint) {
    const JointName& own = name(joint);
    return own.has(term) && own.side() == side && !own.has_any(finger_terms) &&
           is_below(*skeleton_, joint, top);
  });
  if (top == no_joint || named.empty()) return no_joint;
  const int likeliest = std::ranges::max(named, {}, [&](int joint) { return rank(joint); });
  // A namesake above it moves it too, and is the bone unless it is only a control with a longer
  // name.
  for (const int above : named) {
    const bool is_control = has_own_skin_[likeliest] && !has_own_skin_[above] &&
                            name(above).word_count() > name(likeliest).word_count();
    if (!is_control && is_below(*skeleton_, likeliest, above)) return above;
  }
  return likeliest;
}

int JointSearch::common(int a, int b) const {
  if (a == no_joint || b == no_joint) return no_joint;
  while (a != b) (a > b ? a : b) = parent(std::max(a, b));
  return a;
}

std::vector<int> JointSearch::between(int top, int bottom) const {
  constexpr std::array split_bones{Term::upper_arm, Term::lower_arm, Term::upper_leg,
                                   Term::lower_leg};
  std::vector<int> chain;
  for (int joint = parent(bottom); joint > std::max(top, 0); joint = parent(joint)) {
    // Rigify splits a limb's bone into NAME and NAME.001.
    const bool second_half = skeleton_->joints[joint].name.contains(".001") &&
                             std::ranges::any_of(split_bones, [&](Term term) {
                               return name(joint).has(term) && name(parent(joint)).has(term);
                             });
    if (!is_helper(joint) && !second_half) chain.insert(chain.begin(), joint);
  }
  return chain;
}

}  // namespace baolero::loading
