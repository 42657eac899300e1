#include "baolero/animate/liven.hpp"
#include "readings.hpp"

namespace baolero::capture {
namespace {

HandMarks hand_in(const Sighting& sighting, Side side) {
  return sighting.details.hands[static_cast<int>(side)].value_or(HandMarks{});
}

/// A finger's three bones, as if on a left hand in the T-pose: along +X, palm down, thumb to +Z.
std::array<Vec3, 3> finger_directions(const HandMarks& hand, Side side, int finger) {
  const auto point = [&](int i) { return for_side(side, hand.world[i]); };
  const Vec3 along = point(HandMarks::at(2, 0));
  const Vec3 back = glm::cross(point(HandMarks::at(1, 0)) - point(HandMarks::at(4, 0)), along);
  const Quat to_hand = glm::inverse(rotation_from_axes(along, back));
  const auto bone = [&](int part) {
    return to_hand *
           direction_or(point(HandMarks::at(finger, part + 1)) - point(HandMarks::at(finger, part)),
                        along);
  };
  return {bone(0), bone(1), bone(2)};
}

/// The spread towards the thumb, the bend at the knuckle, and the curl beyond it. The last two
/// joints share a tendon, so they share one reading.
Vec3 finger_angles(const std::array<Vec3, 3>& bones) {
  const auto bend = [](Vec3 bone) { return wrap_angle(std::atan2(-bone.y, bone.x), 120 * degree); };
  const float knuckle = std::clamp(bend(bones[0]) - 10 * degree, -15 * degree, 90 * degree);
  const float curl = std::clamp(bend(bones[2]) - bend(bones[0]) - 10 * degree, 0.f, 170 * degree);
  const float spread =
      std::clamp(std::asin(std::clamp(bones[0].z, -1.f, 1.f)), -25 * degree, 25 * degree);
  return {spread * ramp(70 * degree, 20 * degree, knuckle), knuckle, curl};
}

/// Its swing from rest, which is halfway between forward and along the hand, then its curl.
Vec3 thumb_angles(const std::array<Vec3, 3>& bones) {
  const Vec3 base = glm::normalize(bones[0] + 0.5f * bones[1]);
  return {std::clamp(std::atan2(base.z, base.x) - 40 * degree, -45 * degree, 25 * degree),
          std::clamp(std::asin(std::clamp(-base.y, -1.f, 1.f)) - 10 * degree, -10 * degree,
                     50 * degree),
          std::clamp(angle_about(y_axis, bones[0], bones[2]), 0.f, 100 * degree)};
}

}  // namespace

void refine_hands(LandmarkTrack& track) {
  using enum Mark;
  for (Sighting& sighting : track.sightings) {
    if (!sighting.marks) continue;
    Landmarks& marks = *sighting.marks;
    for (const Side side : both_sides) {
      if (!sighting.details.hands[static_cast<int>(side)]) continue;
      const HandMarks hand = hand_in(sighting, side);
      const Landmark wrist = marks[on_side(side, left_wrist)];
      for (const auto& [mark, i] : {std::pair(left_thumb, 2), {left_index, 5}, {left_pinky, 17}})
        marks[on_side(side, mark)] = {wrist.pixel + hand.pixels[i] - hand.pixels[0],
                                      wrist.world + hand.world[i], 1};
    }
  }
}

void solve_fingers(const LandmarkTrack& track, Side side, Performance& performance) {
  for (PerformanceFrame& frame : performance.frames) relax_fingers(frame.pose, side);
  const Readings readings(track, performance, [&](const Sighting& s) {
    return s.details.hands[static_cast<int>(side)].has_value();
  });
  if (readings.empty()) return;
  const auto presence = readings.presence();
  for (int finger = 0; finger < 5; ++finger) {
    const auto angles = readings.spline(
        [&](const Sighting& sighting) {
          const auto bones = finger_directions(hand_in(sighting, side), side, finger);
          return finger == 0 ? thumb_angles(bones) : finger_angles(bones);
        },
        4);
    for (std::size_t t = 0; t < angles.size(); ++t) {
      HumanPose& pose = performance.frames[t].pose;
      HumanPose seen;
      bend_finger(seen, side, finger,
                  {angles[t].x, angles[t].y, std::clamp(angles[t].z, 0.f, 170 * degree)});
      for (const int part : {0, 1, 2}) {
        const Bone bone = finger_bone(side, finger, part);
        pose.rotations[bone] = glm::slerp(pose.rotations[bone], seen.rotations[bone], presence[t]);
      }
    }
  }
}

}  // namespace baolero::capture
