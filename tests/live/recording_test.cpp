#include "commands/jobs/live/recording.hpp"

#include "baolero/cast/cast.hpp"
#include "baolero/formats/motion.hpp"
#include "support/check.hpp"

namespace baolero::test {
namespace {

TEST(MotionRecorder, TheSecondHourTakesAFreeNameAndSaysWhich) {
  const Scratch folder;
  write_file(folder / "take-2.bvh", "Mine.");
  std::vector<std::string> warnings;
  const Monitor monitor{.warn = [&](std::string_view text) { warnings.emplace_back(text); }};
  const auto bun = must(make_character("bun"));
  MotionRecorder recorder(folder / "take.bvh", Actor(bun), {.fps = 1});
  must(recorder.open(monitor));
  for (int second = 0; second < 3700; ++second) {
    Moment moment;
    moment.time_s = second;
    recorder.add(moment);
    if (second % 10 == 0) must(recorder.flush(monitor));
  }
  must(recorder.finish(monitor));
  EXPECT_THAT(folder.names(), ElementsAre("take-2.bvh", "take-3.bvh", "take.bvh"));
  EXPECT_EQ(read_file(folder / "take-2.bvh"), "Mine.");
  EXPECT_THAT(warnings, ElementsAre(HasSubstr("take-3.bvh")));
  EXPECT_NEAR(must(load_motion(folder / "take-3.bvh")).performance.duration_s(), 105, 10);
}

}  // namespace
}  // namespace baolero::test
