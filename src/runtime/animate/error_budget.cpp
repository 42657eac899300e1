#include "error_budget.hpp"

#include <algorithm>
#include <cassert>

namespace baolero::fitting {
namespace {

/// The share of the tolerance that a joint's origin may use grows from the root to the tips, so
/// that there is always some left for the joint itself.
constexpr float root_share = 0.55f;
constexpr float tip_share = 0.8f;
/// A joint that wholly undid its origin's error would swing its own skin out, and take on all the
/// roughness of its parent's error.
constexpr float aim_share = 0.65f;
/// More points than this on one mover give way to their box.
constexpr std::size_t max_skin_probes = 32;

using MovingParts = EnumArray<TransformPart, bool, 3>;

/// By more than rounding.
bool differs(Four a, Four b, TransformPart part) {
  const Four gap = part == TransformPart::rotation && simd::dot(a, b)[0] < 0 ? a + b : a - b;
  return simd::dot(gap, gap)[0] > 1e-13f * std::max(simd::dot(a, a)[0], 1.f);
}

/// Finds the fixed and the mean pose, and what moves.
std::vector<MovingParts> survey(const Skeleton& skeleton, const PoseFrames& frames,
                                Budget& budget) {
  Pose pose = budget.fixed = rest_pose(skeleton);
  frames.pose(0, budget.fixed);
  budget.mean = budget.fixed;
  std::vector<MovingParts> moves(pose.size());
  for (std::size_t t = 1; t < frames.count; ++t) {
    frames.pose(t, pose);
    for (std::size_t joint = 0; joint < pose.size(); ++joint) {
      if (pose[joint] == budget.fixed[joint] && moves[joint] == MovingParts{}) continue;
      for (const TransformPart part : all_parts)
        moves[joint][part] |=
            differs(get_part(pose[joint], part), get_part(budget.fixed[joint], part), part);
      simd::mix(budget.mean[joint], pose[joint], 1.f / (t + 1), budget.mean[joint]);
    }
  }
  for (std::size_t joint = 0; joint < pose.size(); ++joint)
    for (const TransformPart part : all_parts)
      if (const Four rest = get_part(skeleton.joints[joint].rest, part);
          !differs(rest, get_part(budget.fixed[joint], part), part))
        set_part(budget.fixed[joint], part, rest);
  return moves;
}

void box_probes(Mover& mover) {
  if (mover.probes.size() <= max_skin_probes) return;
  Bounds box;
  for (const Probe& probe : mover.probes) box.add(probe.point);
  mover.probes.resize(8);
  for (int i = 0; Probe& probe : mover.probes) probe.point = box.corner(i++);
}

/// Makes the movers, and gives each the skin that it carries.
void gather_movers(const Skeleton& skeleton, const SkinShell& shell,
                   std::span<const MovingParts> moves, PlantMode footing, Budget& budget) {
  std::vector<int> carriers(moves.size());
  std::vector<Mat4> to_carrier(moves.size(), Mat4(1));
  for (int joint = 0; joint < std::ssize(moves); ++joint) {
    const int parent = skeleton.joints[joint].parent;
    Mover mover{.joint = joint, .fitted = moves[joint]};
    if (parent != no_joint) {
      mover.parent = carriers[parent];
      mover.lead = to_carrier[parent];
    }
    const auto foot = std::ranges::find(shell.feet, joint);
    const bool locks = foot != shell.feet.end() && !budget.planted.empty();
    if (mover.parent >= 0) mover.origin.feet = budget.movers[mover.parent].origin.feet;
    if (locks) mover.origin.feet |= 1U << (foot - shell.feet.begin());

    carriers[joint] = mover.parent;
    if (moves[joint] != MovingParts{} || (locks && mover.parent >= 0)) {
      mover.fitted[TransformPart::rotation] |= mover.parent >= 0;
      mover.pinned =
          locks && footing == PlantMode::pin && !mover.fitted[TransformPart::translation];
      mover.fitted[TransformPart::translation] |= mover.pinned;
      carriers[joint] = static_cast<int>(budget.movers.size());
      budget.movers.push_back(mover);
    } else {
      to_carrier[joint] = mover.lead * budget.fixed[joint].matrix();
    }
    if (carriers[joint] < 0) continue;
    for (const Vec3 point : shell.points[joint])
      budget.movers[carriers[joint]].probes.push_back(
          {transform_point(to_carrier[joint], point), 1, mover.origin.feet});
  }
  for (Mover& mover : budget.movers) box_probes(mover);
}

/// Bounds each origin, and has the mover above answer for it.
void share_origins(Budget& budget) {
  auto& movers = budget.movers;
  std::vector<float> depths(movers.size(), 1);
  std::vector<float> heights(movers.size(), 0);
  for (std::size_t i = 0; i < movers.size(); ++i)
    if (movers[i].parent >= 0) depths[i] = depths[movers[i].parent] + 1;
  for (std::size_t i = movers.size(); i-- > 0;) {
    Mover& mover = movers[i];
    mover.origin.share = std::lerp(root_share, tip_share, depths[i] / (depths[i] + heights[i]));
    if (mover.parent < 0) continue;
    Mover& parent = movers[mover.parent];
    parent.leaf = false;
    heights[mover.parent] = std::max(heights[mover.parent], heights[i] + 1);
    if (mover.fitted[TransformPart::translation] && !mover.pinned) continue;
    const std::uint32_t feet = mover.pinned ? 0 : mover.origin.feet;
    parent.origin.feet |= feet;
    parent.probes.push_back({transform_point(mover.lead, budget.fixed[mover.joint].translation),
                             mover.origin.share, feet});
  }
}

/// The least squares of the probes' errors, for small turns.
void weigh_probes(Mover& mover) {
  Mat3 stiffness(0);
  Vec3 moment(0);
  float total = 0;
  for (const Probe& probe : mover.probes) {
    const float weight = probe.share < 1 ? 8 : 1;  // A child's origin counts as much as a box.
    stiffness += weight * (Mat3(glm::dot(probe.point, probe.point)) -
                           glm::outerProduct(probe.point, probe.point));
    moment += weight * probe.point;
    total += weight;
  }
  const float trace = stiffness[0][0] + stiffness[1][1] + stiffness[2][2];
  if (!(trace > 1e-12f)) {
    mover.stiffness = Mat3(1e-4f);
    return;
  }
  // A twist hardly moves a thin limb, but its children pay to undo it.
  mover.stiffness = (stiffness + Mat3(0.02f * trace)) / total;
  const Mat3 yield = glm::inverse(stiffness / trace + Mat3(1e-3f)) / trace;
  for (int axis = 0; axis < 3; ++axis)
    mover.aim[axis] = yield * glm::cross(Mat3(1)[axis], moment) * aim_share;
}

}  // namespace

Budget::Budget(const Skeleton& skeleton, const SkinShell& shell, const PoseFrames& frames,
               const Tolerance& wanted, PlantMode footing)
    : tolerance(wanted) {
  assert(shell.points.size() == skeleton.joints.size() && shell.feet.size() <= 32);
  if (tolerance.contact_share < 1) {
    planted.resize(frames.count);
    for (int foot = 0; const auto& own : find_planted(skeleton, shell, frames)) {
      for (std::size_t t = 0; t < frames.count; ++t) planted[t] |= own[t] ? 1U << foot : 0;
      ++foot;
    }
  }
  gather_movers(skeleton, shell, survey(skeleton, frames, *this), footing, *this);
  planted.resize(frames.count);
  share_origins(*this);
  for (Mover& mover : movers) weigh_probes(mover);
}

}  // namespace baolero::fitting
