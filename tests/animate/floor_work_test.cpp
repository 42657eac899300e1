#include "support/floor_work.hpp"

#include "baolero/animate/contacts.hpp"
#include "baolero/animate/footwork.hpp"
#include "baolero/animate/recording.hpp"
#include "baolero/animate/retarget.hpp"
#include "baolero/animate/splice.hpp"
#include "baolero/animate/supports.hpp"
#include "baolero/avatar/actor.hpp"
#include "baolero/avatar/fitter.hpp"
#include "baolero/cast/cast.hpp"
#include "baolero/dance/routine.hpp"
#include "baolero/formats/motion.hpp"
#include "support/check.hpp"
#include "support/clips.hpp"
#include "support/figure.hpp"
#include "support/measures.hpp"

namespace baolero::test {
namespace {

constexpr std::array floor_moves{FloorMove::handstand, FloorMove::all_fours, FloorMove::kneel,
                                 FloorMove::sit,       FloorMove::lie,       FloorMove::roll};

Performance with_contacts(Performance motion) {
  find_foot_contacts(human_proportions(), motion);
  find_supports(human_proportions(), motion);
  return motion;
}

Performance marked_move(FloorMove move, bool clean = true) {
  Performance motion = with_contacts(floor_move(move));
  motion.clean = clean;
  return motion;
}

/// The parts that bear weight all through a move.
std::vector<Support> bearers(FloorMove move) {
  using enum Support;
  switch (move) {
    case FloorMove::handstand:
      return {left_hand, right_hand};
    case FloorMove::all_fours:
      return {left_hand, right_hand, left_knee, right_knee};
    case FloorMove::kneel:
      return {left_knee, right_knee};
    case FloorMove::sit:
      return {seat};
    case FloorMove::lie:
      return {seat, back, head};
    case FloorMove::roll:
      return {back};
  }
  return {};
}

std::vector<Support> supports_in(const PerformanceFrame& frame) {
  std::vector<Support> parts;
  for (const Support part : all_supports)
    if (frame.supported[part]) parts.push_back(part);
  return parts;
}

SkinHeights heights_in(const std::shared_ptr<const Avatar>& avatar, const PerformanceFrame& frame) {
  return skin_heights(*avatar, Actor(avatar).update(frame, 0).pose);
}

TEST(FloorWork, SupportsAndTheFloorAreFoundInARecording) {
  const Proportions adult = human_proportions();
  const Skeleton skeleton = make_skeleton(adult);
  const RestPose rest(skeleton);
  for (const FloorMove move : floor_moves) {
    SCOPED_TRACE(static_cast<int>(move));
    const Performance truth = place(floor_move(move), 0, 0.1f * y_axis);
    const auto pose = [&](std::size_t t, std::span<Transform> joints) {
      apply_pose(skeleton, rest, fold_missing_bones(skeleton, truth.frames[t].pose),
                 adult.leg_length_m(), joints);
    };
    const Retargeted found = to_performance(
        {.skeleton = skeleton, .frames = truth.frames.size(), .pose = pose, .is_t_pose = true});
    EXPECT_EQ(found.up, y_axis);
    const PerformanceFrame& frame = found.performance.frames[20];
    EXPECT_NEAR(frame.pose.travel.y, truth.frames[20].pose.travel.y - 0.1f, 0.03f);
    EXPECT_THAT(supports_in(frame), testing::IsSupersetOf(bearers(move)));
    if (move == FloorMove::lie || move == FloorMove::roll) continue;
    EXPECT_EQ(supports_in(frame), bearers(move));
    if (move == FloorMove::handstand) {
      EXPECT_EQ(frame.planted, PerSide<bool>{});
    }
  }
}

TEST(FloorWork, ADanceOnTheFeetHasNoSupportsAndOnlyItsFeetAreSettled) {
  Performance settled = with_contacts(trim(demo_routine(30), 0, 6));
  EXPECT_TRUE(std::ranges::none_of(settled.frames, is_floor_work));
  settled.clean = false;
  Performance planted = settled;
  settle_on_floor(human_proportions(), settled);
  plant_feet(human_proportions(), planted);
  EXPECT_TRUE(settled.frames == planted.frames);
}

TEST(FloorWork, SupportsTouchAndNothingSinksOnUnlikeBodies) {
  for (const auto& avatar : {make_figure(), must(make_character("boy"))})
    for (const FloorMove move : floor_moves)
      for (const bool clean : {true, false}) {
        SCOPED_TRACE(avatar->name + " " + std::to_string(static_cast<int>(move)));
        const Performance fitted = fit_performance(*avatar, marked_move(move, clean), 30);
        EXPECT_LT(worst_jolt(avatar->proportions, fitted), 150);  // A pop is 300.
        for (const std::size_t t : {0, 22, 45}) {
          const SkinHeights skin = heights_in(avatar, fitted.frames[t]);
          EXPECT_GT(skin.lowest, -0.03f) << t;
          for (const Support part : bearers(move))
            EXPECT_LT(skin.parts[part], 0.025f) << t << " " << static_cast<int>(part);
        }
      }
}

TEST(FloorWork, ASupportingHandLiesFlatOnOneSpot) {
  const Proportions short_arms = human_proportions({.upper_arm_m = 0.21f, .forearm_m = 0.18f});
  for (const FloorMove move : {FloorMove::handstand, FloorMove::all_fours}) {
    Performance motion = marked_move(move, false);
    settle_on_floor(short_arms, motion);
    const Vec3 spot = pose_body(short_arms, motion.frames[0].pose).positions[Bone::right_hand];
    EXPECT_NEAR(spot.y, 0.025f, 0.002f);
    for (const PerformanceFrame& frame : motion.frames) {
      const PosedBody body = pose_body(short_arms, frame.pose);
      EXPECT_TRUE(near(body.positions[Bone::right_hand], spot, 0.002f));
      EXPECT_TRUE(near(body.rotations[Bone::right_middle_distal] * y_axis, y_axis, 0.01f));
    }
  }
}

TEST(FloorWork, AFootStaysOnItsTopOrHeel) {
  const Proportions adult = human_proportions();
  for (const FloorMove move : {FloorMove::kneel, FloorMove::lie})
    for (const bool planted : {true, false}) {
      Performance motion = marked_move(move, false);
      for (PerformanceFrame& frame : motion.frames) {
        frame.planted = PerSide<bool>::filled(planted);
        frame.pose.travel.z = 0;
      }
      const PosedBody before = pose_body(adult, motion.frames[30].pose);
      settle_on_floor(adult, motion);
      const PosedBody after = pose_body(adult, motion.frames[30].pose);
      EXPECT_LT(
          degrees_between(before.rotations[Bone::left_toes], after.rotations[Bone::left_toes]), 10);
      EXPECT_LT(after.positions[Bone::left_foot].y, before.positions[Bone::left_foot].y + 0.025f);
    }
}

TEST(FloorWork, CapturedMotionWithNoSupportsIsKeptAboveTheFloor) {
  Performance sunk = place(floor_move(FloorMove::lie), 0, -0.2f * y_axis);
  sunk.clean = false;
  const auto figure = make_figure();
  EXPECT_NEAR(heights_in(figure, fit_performance(*figure, sunk, 30).frames[30]).lowest, 0, 0.02f);
}

TEST(FloorWork, AHandstandBetweenTwoStandsIsNoJump) {
  const Performance stand = with_contacts(standing(0.5f));
  const Performance joined = splice(std::array{stand, marked_move(FloorMove::handstand), stand});
  EXPECT_EQ(std::ranges::count_if(joined.frames, is_floor_work), 60);
  const auto bun = must(make_character("bun"));
  const Performance fitted = fit_performance(*bun, joined, 30);
  EXPECT_NEAR(heights_in(bun, fitted.frames[fitted.frames.size() / 2]).lowest, 0, 0.06f);
}

TEST(FloorWork, FramesThatComeOneAtATimeRestOnTheFloor) {
  const auto boy = must(make_character("boy"));
  for (const FloorMove move : floor_moves) {
    Fitter fitter(boy);
    PerformanceFrame fitted;
    for (const PerformanceFrame& frame : floor_move(move).frames)
      fitted = fitter.fit(frame, 1.f / 30);
    EXPECT_NEAR(heights_in(boy, fitted).lowest, 0, 0.03f) << static_cast<int>(move);
  }
}

TEST(FloorWork, SupportsSurviveMirroringResamplingAndJson) {
  Performance motion = floor_move(FloorMove::all_fours);
  EXPECT_THAT(encode_json(motion), HasSubstr("\"version\": 1"));
  const std::string plain_piece = encode_json_piece(motion);
  for (PerformanceFrame& frame : std::span(motion.frames).subspan(30))
    for (const Support part : {Support::left_hand, Support::right_knee, Support::head})
      frame.supported[part] = true;
  const std::string json = encode_json(resample(mirror(motion), 60));
  EXPECT_THAT(json, HasSubstr("\"version\": 2"));
  const Performance read = must(decode_motion(json, "a")).performance;
  EXPECT_THAT(supports_in(read.frames[55]), IsEmpty());
  EXPECT_THAT(supports_in(read.frames[65]),
              ElementsAre(Support::right_hand, Support::left_knee, Support::head));
  const Performance recorded =
      must(decode_motion(plain_piece + encode_json_piece(motion), "a")).performance;
  EXPECT_EQ(recorded.frames.back().supported, motion.frames.back().supported);
}

}  // namespace
}  // namespace baolero::test
