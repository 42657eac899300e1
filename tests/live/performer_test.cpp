#include "baolero/live/performer.hpp"

#include "baolero/animate/rhythm.hpp"
#include "baolero/core/channel.hpp"
#include "baolero/live/tally.hpp"
#include "baolero/music/listen.hpp"
#include "sources/live/reconnecting.hpp"
#include "support/check.hpp"
#include "support/files.hpp"
#include "support/measures.hpp"
#include "support/songs.hpp"

namespace baolero::test {
namespace {

std::vector<Move> moves_and_reactions() {
  std::vector<Move> moves = own_moves();
  std::ranges::move(own_reactions(), std::back_inserter(moves));
  return moves;
}

class Performing : public testing::Test {
 protected:
  /// Runs on for a time, in which source 0 brings the same input with each frame.
  Performance run_for(double duration_s, const SourceInput& input = {}) {
    Performance shown;
    for (long t = 0; t < std::lround(30 * duration_s); ++t) {
      now_s += 1. / 30;
      performer.take(0, input, now_s);
      whole.frames.push_back(shown.frames.emplace_back(performer.update(now_s)));
    }
    return shown;
  }

  static SourceInput arm_at(float degrees) {
    PerformanceFrame frame{standing(0.1f).frames[0].pose};
    frame.pose.rotations[Bone::left_upper_arm] = glm::angleAxis(degrees * degree, z_axis);
    return {.frame = frame};
  }

  static float hand_height_m(const Performance& shown, Bone hand = Bone::left_hand) {
    return pose_body(human_proportions(), shown.frames.back().pose).positions[hand].y;
  }

  LivePerformer performer{{moves_and_reactions()}, must(load_live_settings())};
  Performance whole;
  double now_s = 100;
};

TEST_F(Performing, EasesToIdleAndBackWithNoSnapOrTPose) {
  EXPECT_LT(hand_height_m(run_for(0.1)), 1.05f);
  EXPECT_GT(hand_height_m(run_for(1, arm_at(80))), 1.8f);
  EXPECT_EQ(performer.doing(), "tracking");
  EXPECT_GT(hand_height_m(run_for(0.3)), 1.8f) << "A short gap is held.";
  EXPECT_LT(hand_height_m(run_for(1)), 1.05f);
  EXPECT_EQ(performer.doing(), "idle");
  run_for(1, arm_at(80));
  EXPECT_LT(hand_height_m(run_for(1, arm_at(-70))), 1.05f) << "A sender restarts in another pose.";
  EXPECT_LT(worst_jolt(human_proportions(), whole), 80);

  SourceInput head_only{.frame = PerformanceFrame{}, .bones = {}};
  head_only.bones[Bone::head] = true;
  EXPECT_LT(hand_height_m(run_for(1, head_only), Bone::right_hand), 1.05f);
}

TEST_F(Performing, SourcesCombineBodyFaceAndVoice) {
  SourceInput face{.has_body = false, .expressions = {{"Ears", 0.5f}}};
  face.frame.emplace().face[Face::sad] = 0.7f;
  const Samples voice = babble_of(2);
  float widest = 0;
  for (std::size_t t = 0; t < 60; ++t) {
    const auto block = voice.begin() + t * listening_rate / 30;
    performer.take(1, face, now_s);
    performer.take(2, {.sound = {{{block, block + listening_rate / 30}, now_s}}}, now_s);
    const FaceWeights shown = run_for(1. / 30, arm_at(80)).frames[0].face;
    widest = std::max({widest, shown[Face::aa], shown[Face::ee], shown[Face::oh]});
  }
  EXPECT_GT(widest, 0.3f);
  EXPECT_GT(hand_height_m(whole), 1.8f);
  EXPECT_FLOAT_EQ(whole.frames.back().face[Face::sad], 0.7f);
  EXPECT_EQ(performer.expressions().at("Ears"), 0.5f);
  EXPECT_EQ(run_for(1).frames.back().face[Face::sad], 0);
}

TEST_F(Performing, KeysSwitchExpressionsPlayMovesAndTapATempo) {
  const auto after = [&](const char* key, double duration_s = 0.5) {
    performer.press(key, now_s);
    return run_for(duration_s).frames.back().face;
  };
  EXPECT_GT(after("2")[Face::angry], 0.99f);
  const FaceWeights face = after("3");
  EXPECT_TRUE(face[Face::angry] < 0.01f && face[Face::sad] > 0.99f);
  EXPECT_LT(after("3")[Face::sad], 0.01f);

  after("r", 1);
  EXPECT_GT(hand_height_m(whole), 1.5f);
  run_for(3);
  for (int i = 0; i < 4; ++i) after("space", 0.6);
  const std::vector<double> pulse_s = find_pulse(run_for(8));
  ASSERT_GT(pulse_s.size(), 8);
  EXPECT_NEAR((pulse_s.back() - pulse_s.front()) / (pulse_s.size() - 1), 0.6, 0.03);
}

TEST(Gestures, EachIsToldOnceAndRestIsNone) {
  const std::vector<Move> moves = moves_and_reactions();
  const auto seen_in = [&](std::string_view name, double from_beat = 0) {
    const Move& move = *std::ranges::find(moves, name, &Move::name);
    GestureWatcher watcher;
    std::vector<Gesture> seen;
    for (int t = 0; t < 120; ++t)
      if (const auto gesture =
              watcher.watch(move.at(from_beat + t / 30. * move.bpm / 60).pose, t / 30.))
        seen.push_back(*gesture);
    return seen;
  };
  EXPECT_THAT(seen_in("wave"), ElementsAre(Gesture::wave));
  EXPECT_THAT(seen_in("clap"), ElementsAre(Gesture::clap));
  EXPECT_THAT(seen_in("cheer"), ElementsAre(Gesture::hands_up));
  EXPECT_THAT(seen_in("jump"), testing::Contains(Gesture::jump).Times(1));
  for (const char* name : {"wait", "bow", "shrug", "head-nod"})
    EXPECT_THAT(seen_in(name), IsEmpty()) << name;
}

TEST(LiveSettings, AFileIsLaidOverOursAndSlipsAreNamed) {
  const Scratch folder;
  const auto read = [&](const std::string& text) {
    write_file(folder / "s.json", text);
    return load_live_settings(folder / "s.json");
  };
  const LiveSettings settings = must(read(
      "\xef\xbb\xbf{\"version\": 1, \"range\": 0.2, // Near.\r\n"
      R"("keys": {"F1": {"move": "bow"}, "1": null}, "gestures": {"handsUp": {"expression": "sad"}}})"));
  EXPECT_EQ(settings.smoothing.range_m, 0.2f);
  EXPECT_EQ(settings.keys.at("f1").move, "bow");
  EXPECT_EQ(settings.keys.at("1").expression, "");
  EXPECT_EQ(settings.keys.at("2").expression, "angry");
  EXPECT_EQ(settings.gestures[Gesture::hands_up].seconds, 2);
  for (const auto& [text, cause] : {std::pair(R"({"range": -1})", "range is not from 0 to 10"),
                                    {R"({"rnage": 1})", "rnage"},
                                    {R"({"keys": {"ctrl+a": {}}})", "is not a key"},
                                    {R"({"gestures": {"wave": {"do": "fly"}}})", "is not tap"},
                                    {R"({"version": 2})", "newer"}})
    EXPECT_THAT(error_of(read(text)), HasSubstr(cause));

  write_file(folder / "c.json", R"({"version": 1, "usual": {"torso": 0.5}})");
  EXPECT_EQ(must(load_calibration(folder / "c.json")), (Calibration{{"torso", 0.5f}}));
}

TEST(Reconnecting, ADeviceThatIsLostIsOpenedAgainWithOneWarning) {
  int opened = 0;
  Reconnecting<int> device(0, [&]() -> Result<int> {
    if (++opened == 1) return fail("absent.");
    return opened;
  });
  const auto read = [&] {
    return device.read([](int number) -> Result<SourceInput> {
      if (number == 0) return fail("it is unplugged.");
      return SourceInput{.sound = {{}}};
    });
  };
  EXPECT_THAT(read().warnings, ElementsAre(HasSubstr("unplugged")));
  EXPECT_THAT(read().warnings, IsEmpty());
  read();
  EXPECT_EQ(read().sound.size(), 1);
}

TEST(Latest, KeepsOnlyTheNewest) {
  Latest<int> slot;
  int dropped = 0;
  for (const int item : {1, 2, 3}) slot.put(item, [&](int, int older) { dropped += older; });
  slot.close();
  EXPECT_EQ(slot.take(), 3);
  EXPECT_EQ(slot.take(), std::nullopt);
  EXPECT_EQ(dropped, 3);
}

TEST(Tally, GivesPercentilesAndDrops) {
  Tally tally{.poses = 200, .skipped = 3, .packets = {0, 2}};
  for (int i = 1; i <= 200; ++i) tally.add_delay(i * 1e-4);
  EXPECT_NEAR(tally.delay_s(0.99), 0.0198, 0.0004);
  EXPECT_THAT(tally.describe(10),
              testing::MatchesRegex("20.0 fps, 20.0 in, delay 10.. ms .*dropped 3, 2 malformed"));
}

}  // namespace
}  // namespace baolero::test
