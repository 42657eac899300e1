#include "floor_work.hpp"

#include <algorithm>

#include "baolero/animate/body_shape.hpp"
#include "baolero/animate/liven.hpp"
#include "baolero/avatar/body_probe.hpp"
#include "baolero/core/filter.hpp"

namespace baolero::test {
namespace {

Quat turn_by(float degrees, Vec3 axis) { return glm::angleAxis(degrees * degree, axis); }

/// `phase` runs from 0 to 1.
HumanPose floor_pose(FloorMove move, float phase) {
  HumanPose pose;
  Quat& hips = pose.rotations[Bone::hips];
  const auto both = [&](Bone left, Quat rotation) {
    pose.rotations[left] = rotation;
    pose.rotations[mirror_bone(left)] = mirror(rotation);
  };
  const auto legs = [&](float hip, float knee, float ankle) {
    both(Bone::left_upper_leg, turn_by(-hip, x_axis));
    both(Bone::left_lower_leg, turn_by(knee, x_axis));
    both(Bone::left_foot, turn_by(ankle, x_axis));
  };
  const Quat overhead = turn_by(-90, y_axis) * turn_by(82, z_axis);
  both(Bone::left_upper_arm, turn_by(-70, z_axis));
  both(Bone::left_lower_arm, turn_by(-15, y_axis));
  for (const Side side : both_sides) relax_fingers(pose, side);
  switch (move) {
    case FloorMove::handstand:
      hips = turn_by(180, x_axis);
      both(Bone::left_upper_arm, overhead);
      both(Bone::left_hand, turn_by(60, z_axis));
      break;
    case FloorMove::all_fours:
      hips = turn_by(78, x_axis);
      legs(78, 90, 70);
      both(Bone::left_upper_arm, turn_by(-70, x_axis) * turn_by(-90, z_axis));
      both(Bone::left_lower_arm, turn_by(-15, y_axis) * turn_by(90, x_axis));
      both(Bone::left_hand, turn_by(60, z_axis));
      break;
    case FloorMove::kneel:
      legs(0, 90, 70);
      break;
    case FloorMove::sit:
      legs(125, 75, 50);
      both(Bone::left_upper_arm, turn_by(-80, y_axis));
      break;
    case FloorMove::lie:
      hips = turn_by(-90, x_axis);
      legs(-2, 0, 20);
      both(Bone::left_upper_arm, turn_by(-30, z_axis));
      both(Bone::left_lower_arm, turn_by(-90, y_axis));
      break;
    case FloorMove::roll:
      hips = turn_by(-90, x_axis) * turn_by(360 * phase, y_axis);
      legs(8, 5, 70);
      both(Bone::left_upper_arm, overhead);
      pose.travel.x = phase;
      break;
  }
  pose.travel.z = 0.04f * std::sin(2 * pi * phase);
  return pose;
}

std::optional<Support> part_of(const Proportions& body, Bone bone, Vec3 place) {
  for (const Side side : both_sides) {
    if (zone_of(bone) == arm(side).end) return hand_support(side);
    for (const auto& [limb, part] :
         {std::pair(arm(side), elbow_support(side)), {leg(side), knee_support(side)}}) {
      if (bone != limb.upper && bone != limb.lower) continue;
      const float near_m = body.length_m(limb) / 4;
      if (glm::distance(place, body.rest[limb.lower]) < near_m) return part;
      if (bone == limb.lower) return std::nullopt;
      return bone == leg(side).upper ? Support::seat : Support::back;
    }
  }
  if (bone == Bone::hips) return Support::seat;
  if (zone_of(bone) == Bone::head) return Support::head;
  return zone_of(bone) == Bone::hips ? std::optional(Support::back) : std::nullopt;
}

}  // namespace

Performance floor_move(FloorMove move) {
  constexpr std::size_t frames = 60;
  const Proportions adult = human_proportions();
  const BodyShape shape = usual_shape(adult);
  const auto frame = [&](std::size_t t) {
    HumanPose pose = floor_pose(move, static_cast<float>(t) / frames);
    pose.travel.y -= shape.lowest_m(pose_body(adult, pose)) / adult.leg_length_m();
    return PerformanceFrame{pose};
  };
  return {30, tabulate(frames, frame), true};
}

SkinHeights skin_heights(const Avatar& avatar, std::span<const Transform> pose) {
  const std::vector<Bearing> bearings = find_bearings(avatar);
  const float height_m = rest_bounds(avatar.mesh).high.y;
  Skinner skinner(avatar.skeleton);
  const auto matrices = skinner.matrices(pose);
  SkinHeights heights{PerSupport<float>::filled(1), 1};
  for (const Vertex& vertex : avatar.mesh.vertices) {
    const auto [bone, swings] = bearings[vertex.skin.joints[strongest(vertex.skin)]];
    if (swings) continue;
    const float height = skin_point(vertex.position, vertex.skin, matrices).y / height_m;
    heights.lowest = std::min(heights.lowest, height);
    if (const auto part = part_of(avatar.proportions, bone, vertex.position))
      heights.parts[*part] = std::min(heights.parts[*part], height);
  }
  return heights;
}

}  // namespace baolero::test
