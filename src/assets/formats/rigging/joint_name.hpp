#pragma once

#include <bitset>
#include <optional>
#include <utility>
#include <vector>

#include "baolero/rig/skeleton.hpp"

namespace baolero::loading {

/// What a word in a joint's name can mean. data/bone_names.json lists the words for each.
// clang-format off
enum class Term : std::uint8_t {
  left, right, deform, helper, twist,
  hips, spine, neck, head, rigify_neck, rigify_head, jaw, eye,
  shoulder, upper_arm, lower_arm, hand, upper_leg, lower_leg, leg, foot, toes,
  thumb, index, middle, ring, little, finger, metacarpal, tip, other,
};
// clang-format on
inline constexpr std::size_t term_count = 31;

/// In the order of `finger_bone`.
inline constexpr std::array finger_terms{Term::thumb, Term::index, Term::middle, Term::ring,
                                         Term::little};

/// What a joint's name says about it.
class JointName {
 public:
  explicit JointName(const std::string& name);

  bool has(Term term) const { return terms_[std::to_underlying(term)]; }
  bool has_any(std::span<const Term> terms) const;
  /// Unset for a joint on the midline.
  std::optional<Side> side() const;
  /// Whether the joint only steers or smooths a bone.
  bool is_helper() const { return has(Term::helper) || has(Term::twist); }
  int word_count() const { return word_count_; }

 private:
  std::bitset<term_count> terms_;
  int word_count_ = 0;
};

std::vector<JointName> joint_names(const Skeleton& skeleton);

}  // namespace baolero::loading
