#include "baolero/animate/liven.hpp"
#include "baolero/capture/solve.hpp"
#include "support/check.hpp"
#include "support/measures.hpp"
#include "support/sightings.hpp"

namespace baolero::test {
namespace {

/// A hand that points up with its palm to the camera, and all but its index finger curled.
HandMarks pointing_hand(Side side) {
  HandMarks hand;
  for (int finger = 0; finger < 5; ++finger) {
    Vec3 place = finger == 0 ? Vec3(-0.02f, 0.02f, 0) : Vec3(0.02f * (finger - 2), 0.09f, 0);
    for (int part = 0; part < 4; ++part) {
      hand.world[HandMarks::at(finger, part)] = place * Vec3(outward(side), 1, 1);
      place += glm::angleAxis(finger > 1 ? 1.2f * (part + 1) : 0, x_axis) * y_axis * 0.025f;
    }
  }
  return hand;
}

struct Mien {
  float eyes = 10;
  float mouth = 0;
  float mouth_width = 55;
  float brows = 0;
  Vec2 iris{0};
  float yaw = 0;
};

/// A face whose eyes' outer corners are 100 pixels apart.
FaceMarks face_with(const Mien& mien) {
  const auto at = [&](float x, float y) {
    return Vec3(360, 300, 0) + glm::angleAxis(mien.yaw, y_axis) * Vec3(x, y, 0) * Vec3(1, -1, -1);
  };
  FaceMarks face{.mouth_corners = {at(mien.mouth_width / 2, -70), at(-mien.mouth_width / 2, -70)},
                 .upper_lip = at(0, -70),
                 .lower_lip = at(0, -70 - mien.mouth),
                 .forehead = at(0, 50),
                 .under_nose = at(0, -50)};
  for (const int side : {0, 1}) {
    const float x = side == 0 ? 1 : -1;
    face.eyes[side] = {at(50 * x, 0),
                       at(20 * x, 0),
                       at(35 * x, mien.eyes / 2),
                       at(35 * x, -mien.eyes / 2),
                       at(35 * x + mien.iris.x, mien.iris.y),
                       at(35 * x, 22 + mien.brows)};
  }
  return face;
}

TEST(Fingers, FollowTheHandAndRelaxSmoothlyWhenItIsLost) {
  LandmarkTrack track = sight(standing(4));
  for (std::size_t t = 0; t < 60; ++t)
    if (t % 7 != 3)
      track.sightings[t].details.hands = {pointing_hand(Side::left), pointing_hand(Side::right)};
  track.sightings[100].details = track.sightings[0].details;
  const auto frames = solve_alone(track).performance.frames;
  for (const Side side : both_sides) {
    const auto bend = [&](std::size_t t, int finger) {
      return -outward(side) *
             to_rotation_vector(frames[t].pose.rotations[finger_bone(side, finger, 1)]).z / degree;
    };
    for (std::size_t t = 5; t < 45; ++t) {
      EXPECT_LT(bend(t, 1), 5);
      EXPECT_NEAR(bend(t, 3), 74, 4);
    }
    for (std::size_t t = 45; t < 90; ++t) EXPECT_NEAR(bend(t, 3) - bend(t + 1, 3), 4, 4.1f);
    HumanPose relaxed;
    relax_fingers(relaxed, side);
    EXPECT_LT(degrees_between(frames[100].pose.rotations[finger_bone(side, 3, 1)],
                              relaxed.rotations[finger_bone(side, 3, 1)]),
              0.1f);
  }
}

TEST(Face, BlinksMouthBrowsGazeAndHeadAreReadAndFadeWhenItIsLost) {
  LandmarkTrack track = sight(standing(8));
  for (std::size_t t = 0; t < 200; ++t) track.sightings[t].details.face = face_with({});
  const auto show = [&](std::size_t middle, std::size_t reach, const Mien& mien) {
    for (std::size_t t = middle - reach; t <= middle + reach; ++t)
      track.sightings[t].details.face = face_with(mien);
  };
  show(20, 2, {.eyes = 2});
  show(45, 6, {.mouth = 22});
  show(70, 6, {.mouth = 22, .mouth_width = 42});
  show(95, 8, {.brows = 6});
  show(120, 8, {.iris = {5, 3}});
  show(150, 10, {.yaw = 0.5f});
  const auto frames = solve_alone(track).performance.frames;
  EXPECT_GT(frames[20].face[Face::blink_left], 0.95f);
  EXPECT_GT(frames[45].face[Face::aa], 0.9f);
  EXPECT_GT(frames[70].face[Face::oh], 0.9f);
  EXPECT_GT(frames[95].face[Face::brow_up], 0.9f);
  EXPECT_GT(frames[120].gaze.x, 0.8f);
  EXPECT_GT(frames[120].gaze.y, 0.4f);
  EXPECT_NEAR((pose_body({}, frames[150].pose).rotations[Bone::head] * z_axis).x, std::sin(0.5f),
              0.08f);
  for (const float weight : frames[150].face.values) EXPECT_LT(weight, 0.02f);
  EXPECT_EQ(frames[150].face_driven, 1);
  EXPECT_EQ(frames[230].face_driven, 0);
}

}  // namespace
}  // namespace baolero::test
