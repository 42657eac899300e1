#include "baolero/stage/playback.hpp"

#include <random>

#include "baolero/cast/cast.hpp"
#include "baolero/dance/routine.hpp"
#include "support/check.hpp"

namespace baolero::test {
namespace {

/// The girl, with her hair and skirt on springs, dancing the routine over and over.
struct LongTake {
  static constexpr std::size_t frames = 20'000;

  Actor actor{must(make_character("girl"))};
  Performance routine = fit_performance(actor.avatar(), demo_routine(30), 30);
  std::size_t steps = 0;

  PerformanceFrame at(std::size_t t) {
    ++steps;
    return routine.frames[t % routine.frames.size()];
  }
  TakeView view(const Monitor& monitor = {}) {
    return play_on_demand(actor, 30, frames, std::bind_front(&LongTake::at, this), monitor);
  }
};

TEST(Playback, AFrameIsTheSameInAnyOrderAndIsReachedFromACheckpoint) {
  LongTake take;
  Actor straight = take.actor;
  const auto expected =
      tabulate(1500, [&](std::size_t t) { return straight.update(take.at(t), 1 / 30.); });
  const TakeView view = take.view();
  EXPECT_EQ(*view.at(1499), expected.back());
  std::mt19937 random(1);  // NOLINT(bugprone-random-generator-seed): the test is seeded.
  for (int turn = 0; turn < 30; ++turn) {
    const std::size_t t = random() % expected.size();
    take.steps = 0;
    ASSERT_EQ(*view.at(t), expected[t]) << t;
    EXPECT_LT(take.steps, LongTake::frames / 100);
  }
}

TEST(Playback, ALongSeekStopsWhenTheMonitorCancels) {
  LongTake take;
  const TakeView view = take.view({.cancelled = [&] { return take.steps >= 100; }});
  const auto seek = [&]() -> Result<TakeFrame> { return *view.at(LongTake::frames - 1); };
  EXPECT_EQ(error_of(interruptible(seek)), "interrupted.");
  EXPECT_EQ(take.steps, 100);
}

TEST(Playback, AStillCameraHoldsAllThatAFollowingOneChases) {
  Performance walk = trim(demo_routine(30), 0, 4);
  for (float x = 0; PerformanceFrame& frame : walk.frames) frame.pose.travel.x += x += 0.03f;
  walk.clean = true;
  const Film film = film_of({make_performer(Actor(must(make_character("boy"))), walk, 30, {})});
  const Skeleton& skeleton = film.models[0].model->skeleton;
  for (const CameraStyle style : {CameraStyle::still, CameraStyle::follow}) {
    const std::vector<Camera> cameras = plan_cameras(film, style, {});
    const float moved_m = glm::distance(cameras.front().eye, cameras.back().eye);
    EXPECT_TRUE(style == CameraStyle::still ? moved_m == 0 : moved_m > 1) << moved_m;
    for (std::size_t t = 0; t < film.frames; ++t)
      for (const Bone bone : {Bone::head, Bone::left_hand, Bone::right_foot}) {
        const Vec4 clip =
            cameras[t].view_projection(film.size.aspect()) *
            model_matrix(skeleton, film.models[0].take.at(t)->pose, skeleton.humanoid[bone])[3];
        ASSERT_LT(std::max(std::abs(clip.x), std::abs(clip.y)), clip.w) << t;
      }
  }
}

}  // namespace
}  // namespace baolero::test
