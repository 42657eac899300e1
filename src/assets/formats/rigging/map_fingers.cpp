#include <algorithm>

#include "joint_search.hpp"

namespace baolero::loading {
namespace {

constexpr int parts_of_a_finger = 3;

/// A finger's joints from the palm outwards. Each hangs from the last, or lies beside it under the
/// next name in a flat hierarchy. Of joints in one place, the highest stands for all.
std::vector<int> finger_chain(const JointSearch& joints, std::vector<int> named, int hand) {
  if (std::ranges::any_of(named, [&](int joint) { return joints.carries_skin(joint); }))
    while (!joints.carries_skin(named.front())) named.erase(named.begin());
  if (named.empty()) return {};
  const auto is_beside_first = [&](int joint) {
    return joints.parent(joint) == joints.parent(named.front());
  };
  if (std::ranges::all_of(named, is_beside_first)) {
    std::ranges::sort(named, {}, [&](int joint) { return joints.skeleton().joints[joint].name; });
    return named;
  }
  constexpr float same_place_share = 0.02f;
  std::vector<int> chain{named.front()};
  for (const int joint : named)
    if (is_below(joints.skeleton(), joint, chain.back()) &&
        joints.distance(joint, chain.back()) > same_place_share * joints.distance(joint, hand))
      chain.push_back(joint);
  return chain;
}

void map_finger(JointSearch& joints, Side side, int finger, std::vector<int> chain) {
  const int hand = joints.at(arm(side).end);
  // A metacarpal starts near the wrist, and is longer than its distance from there.
  if (finger > 0 && chain.size() > parts_of_a_finger &&
      joints.distance(chain[0], chain[1]) > joints.distance(hand, chain[0]))
    chain.erase(chain.begin());
  // A thumb of two joints that starts halfway along the palm, as in MMD, lacks its metacarpal.
  constexpr float halfway = 0.45f;
  const int knuckle = joints.at(finger_bone(side, 1, 0));
  const bool starts_late =
      finger == 0 && chain.size() == 2 && knuckle != no_joint &&
      joints.distance(hand, chain[0]) > halfway * joints.distance(hand, knuckle);
  for (int part = starts_late ? 1 : 0; const int joint : chain)
    if (part < parts_of_a_finger) joints.set(finger_bone(side, finger, part++), joint);
}

void map_named_finger(JointSearch& joints, Side side, int finger) {
  const int hand = joints.at(arm(side).end);
  const auto is_named = [&](int joint) {
    const JointName& name = joints.name(joint);
    // A name such as "IndexMid" belongs to the finger that is nearer the thumb.
    const bool earlier = name.has_any(std::span(finger_terms).first(finger));
    return name.has(finger_terms[finger]) && !earlier && !name.has(Term::toes) &&
           (finger == 0 || !name.has(Term::metacarpal));
  };
  std::vector<int> named = joints.all(
      [&](int joint) { return is_named(joint) && is_below(joints.skeleton(), joint, hand); });
  if (named.empty()) {
    named = joints.all([&](int joint) {
      return is_named(joint) && joints.name(joint).side() == side &&
             joints.distance(joint, hand) < joints.distance(hand, joints.at(arm(side).upper));
    });
    // One joint alone may be a ring, or anything else.
    if (named.size() < 2) return;
  }
  std::vector<int> chain = finger_chain(joints, std::move(named), hand);
  if (chain.size() > 1 && joints.name(chain.back()).has(Term::tip) &&
      !joints.carries_skin(chain.back()))
    chain.pop_back();
  map_finger(joints, side, finger, std::move(chain));
}

/// Biped and others number their fingers, from the thumb if there is one.
void map_numbered_fingers(JointSearch& joints, Side side) {
  const Skeleton& skeleton = joints.skeleton();
  const int hand = joints.at(arm(side).end);
  const std::vector<int> numbered = joints.all([&](int joint) {
    const JointName& name = joints.name(joint);
    return name.has(Term::finger) && !name.has_any(finger_terms) && !name.has(Term::metacarpal) &&
           is_below(skeleton, joint, hand) && !joints.is_mapped(joint) && !joints.holds_bone(joint);
  });
  std::vector<int> roots = numbered;
  std::erase_if(
      roots, [&](int joint) { return std::ranges::binary_search(numbered, joints.parent(joint)); });
  if (roots.empty() || roots.size() > finger_terms.size()) return;
  std::ranges::sort(roots, {}, [&](int joint) { return skeleton.joints[joint].name; });
  const bool from_thumb = roots.size() == finger_terms.size() ||
                          lower_case(skeleton.joints[roots[0]].name).contains("finger0");
  int finger = from_thumb && !skeleton.has(finger_bone(side, 0, 0)) ? 0 : 1;
  for (const int root : roots) {
    if (finger == std::ssize(finger_terms) || skeleton.has(finger_bone(side, finger, 0))) return;
    std::vector<int> own = numbered;
    std::erase_if(own,
                  [&](int joint) { return joint != root && !is_below(skeleton, joint, root); });
    map_finger(joints, side, finger++, finger_chain(joints, std::move(own), hand));
  }
}

}  // namespace

void map_fingers(JointSearch& joints, Side side) {
  // The thumb is last, as it is measured against the index finger.
  for (const int finger : {1, 2, 3, 4, 0}) map_named_finger(joints, side, finger);
  map_numbered_fingers(joints, side);
}

}  // namespace baolero::loading
