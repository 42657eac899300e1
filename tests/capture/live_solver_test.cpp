#include "baolero/capture/live_solver.hpp"

#include "baolero/avatar/fitter.hpp"
#include "baolero/cast/cast.hpp"
#include "baolero/core/filter.hpp"
#include "baolero/dance/routine.hpp"
#include "support/check.hpp"
#include "support/files.hpp"
#include "support/measures.hpp"
#include "support/sightings.hpp"

namespace baolero::test {
namespace {

Performance followed(const LandmarkTrack& track, float fps, const Calibration& known,
                     const LiveSmoothing& smoothing = {}) {
  LiveSolver solver(known);
  return {fps, tabulate(track.sightings.size(), [&](std::size_t t) {
            return solver.follow(track.sightings[t], track.size, smoothing);
          })};
}

Calibration calibrated_on(const LandmarkTrack& track) {
  LiveSolver solver;
  for (const Sighting& sighting : track.sightings) solver.follow(sighting, track.size, {});
  return solver.calibration();
}

class Following : public testing::Test {
 protected:
  Calibration known = calibrated_on(sight(standing(2.5)));
};

TEST(OneEuro, IsCalmAtRestQuickInMotionAndAlikeAtAnyRate) {
  const auto at_end = [](int fps, auto signal) {
    OneEuro<float> filter;
    float value = 0;
    for (int t = 0; t <= fps; ++t)
      value = filter.update(signal(t, 1.f * t / fps), 1.f / fps, 0.8f, 10);
    return value;
  };
  EXPECT_LT(std::abs(at_end(30, [](int t, float) { return t % 2 * 0.01f - 0.005f; })), 0.001f);
  const auto sweep = [](int, float time_s) { return 2 * std::max(time_s - 0.6f, 0.f); };
  EXPECT_NEAR(at_end(30, sweep), 0.8f, 0.02f);
  EXPECT_NEAR(at_end(15, sweep), at_end(300, sweep), 0.001f);
}

TEST_F(Following, KeepsCloseToADanceAtAnyFrameRate) {
  const Performance truth = trim(demo_routine(30), 0, 6);
  const Performance slow = followed(sight(truth), 30, known);
  EXPECT_LT(joint_error(truth, slow).mean_m, 0.04f);
  EXPECT_GT(joint_error(truth, standing(6)).mean_m, 0.08f);
  const Performance quick = followed(sight(trim(demo_routine(90), 0, 6)), 90, known);
  EXPECT_LT(joint_error(slow, resample(quick, 30)).mean_m, 0.004f);
}

TEST_F(Following, AStillBodyDoesNotShake) {
  const LandmarkTrack track = sight(standing(3), {.noise_m = 0.005f});
  const auto shake = [&](const LiveSmoothing& smoothing) {
    return worst_jolt(human_proportions(), trim(followed(track, 30, known, smoothing), 1, 3));
  };
  EXPECT_LT(shake({}), shake({.calm_hz = 100}) / 5);
}

TEST_F(Following, TravelIsClampedAndTheAnchorDriftsAfterIt) {
  Performance walk = standing(8);
  for (std::size_t t = 0; t < walk.frames.size(); ++t)
    walk.frames[t].pose.travel.x = ramp(0, 20, t);
  const Performance found =
      followed(sight(walk), 30, known, {.range_m = 0.3f, .anchor_half_life_s = 2});
  const auto away_m = [&](std::size_t t) {
    return glm::length(flatten(found.frames[t].pose.travel)) * human_proportions().leg_length_m();
  };
  EXPECT_NEAR(away_m(40), 0.3f, 0.02f);
  EXPECT_NEAR(away_m(239), away_m(179) / 2, 0.01f);
}

TEST_F(Following, ATiltedCameraIsLevelledAndASeatedUsersLegsRest) {
  const Sighter tilted{.roll = 12 * degree};
  const Calibration level = calibrated_on(sight(standing(2.5), tilted));
  EXPECT_LT(joint_error(standing(1), followed(sight(standing(1), tilted), 30, level)).mean_m,
            0.03f);

  Performance sitting = standing(2.5);
  for (PerformanceFrame& frame : sitting.frames)
    for (const Side side : both_sides) {
      frame.pose.rotations[leg(side).upper] = glm::angleAxis(-pi / 2, x_axis);
      frame.pose.rotations[leg(side).lower] = glm::angleAxis(pi / 2, x_axis);
    }
  EXPECT_EQ(known.at("seated"), 0);
  const Calibration sat = calibrated_on(sight(sitting));
  EXPECT_EQ(sat.at("seated"), 1);
  const HumanPose pose = followed(sight(sitting), 30, sat).frames.back().pose;
  EXPECT_LT(degrees_between(pose.rotations[Bone::left_lower_leg], no_rotation), 15);
  EXPECT_NEAR(pose.travel.y, 0, 0.03f);
}

TEST_F(Following, FeetAreHeldOnEveryBodyWithNoFuture) {
  const Performance noisy =
      followed(sight(trim(demo_routine(30), 0, 6), {.noise_m = 0.005f}), 30, known);
  for (const char* name : {"boy", "bun"}) {
    const auto avatar = must(make_character(name));
    Fitter fitter(avatar);
    const Performance fitted{30, tabulate(noisy.frames.size(), [&](std::size_t t) {
                               return fitter.fit(noisy.frames[t], 1.f / 30);
                             })};
    const Footing footing = measure_footing(avatar->proportions, fitted);
    EXPECT_GT(footing.grounded, 0.8f) << name;
    EXPECT_LT(footing.skid, 0.05f) << name;
    EXPECT_LT(footing.sink, 0.02f) << name;
  }
}

}  // namespace
}  // namespace baolero::test
