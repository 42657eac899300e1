#include "baolero/cast/cast.hpp"
#include "baolero/dance/routine.hpp"
#include "baolero/formats/motion.hpp"
#include "commands/jobs/capture/placing.hpp"
#include "support/command.hpp"
#include "support/group.hpp"
#include "support/measures.hpp"

namespace baolero::test {
namespace {

class CaptureGroup : public Command {
 protected:
  /// The figure on the left waves, and the one on the right stands.
  void film_pair() const {
    film_group(
        folder / "pair.mp4",
        std::array{
            GroupMember{
                {}, [](float) { return Vec3(-0.8f, 0, 0); }, trim(demo_routine(15), 0.9, 1.9)},
            GroupMember{yellow_clothes, [](float) { return Vec3(1.1f, 0, 0); }, standing(1)}},
        0.8f);
  }

  bool waves(const std::string& name) const {
    const Performance motion = must(load_motion(folder / name)).performance;
    const PosedBody body = pose_body(human_proportions(), motion.frames[8].pose);
    return std::max(body.positions[Bone::left_hand].y, body.positions[Bone::right_hand].y) >
           body.positions[Bone::chest].y;
  }
};

TEST_F(CaptureGroup, WritesEachDancerCountedFromTheAudiencesLeft) {
  film_pair();
  EXPECT_THAT(
      must_run({"capture", "pair.mp4", "--person", "all", "--cache", "kept", "-o", "a{n}.json"}),
      testing::Not(HasSubstr("warning")));
  EXPECT_TRUE(waves("a1.json"));
  EXPECT_FALSE(waves("a2.json"));
  EXPECT_FALSE(std::filesystem::exists(folder / "a3.json"));
  must_run(
      {"capture", "pair.mp4", "--person", "all", "--cache", "kept", "--mirror", "-o", "b{n}.json"});
  EXPECT_FALSE(waves("b1.json"));
  EXPECT_TRUE(waves("b2.json"));
  // What is cached for everyone does not serve for one.
  EXPECT_THAT(must_run({"capture", "pair.mp4", "--cache", "kept", "-o", "c{n}.json"}),
              HasSubstr("shows 2 people"));
  EXPECT_FALSE(std::filesystem::exists(folder / "c2.json"));
}

TEST_F(CaptureGroup, FollowedDancersTakeTheAvatarsInTheOrderGiven) {
  film_pair();
  must_run({"capture", "pair.mp4", "--person", "all", "--avatar", "bun", "--avatar", "boy", "-o",
            "a{n}.bvh"});
  must_run({"capture", "pair.mp4", "--follow", "0.7,0.5", "--follow", "0.3,0.5,0.2", "--avatar",
            "boy", "--avatar", "bun", "-o", "b{n}.bvh"});
  const auto skeleton = [&](const char* name) {
    const std::string text = read_file(folder / name);
    return text.substr(0, text.find("MOTION"));
  };
  EXPECT_NE(skeleton("a1.bvh"), skeleton("a2.bvh"));
  EXPECT_EQ(skeleton("a1.bvh"), skeleton("b1.bvh"));
  EXPECT_EQ(skeleton("a2.bvh"), skeleton("b2.bvh"));
  expect_refusal(
      {"capture", "pair.mp4", "--follow", "0.7,0.5", "--follow", "0.7,0.4", "-o", "c.bvh"}, 1,
      "has no dancer of its own");
}

TEST_F(CaptureGroup, NamesTheSecondsInWhichTheDancerIsHidden) {
  film_pair();
  folder.ffmpeg(
      "-stream_loop 1 -i pair.mp4 -vf drawbox=t=fill:enable='between(t,0.59,0.99)' gap.mp4");
  EXPECT_THAT(must_run({"capture", "gap.mp4", "--person", "2", "-o", "a.bvh"}),
              HasSubstr("in gap.mp4 at 0.6-1.0 s, so"));
}

TEST_F(CaptureGroup, BadUsageExitsWithTwo) {
  expect_refusal({"capture", "a.mp4", "--avatar", "bun", "--avatar", "boy"}, 2, "Add --person all");
  expect_refusal({"capture", "a.mp4", "--person", "both"}, 2, "--person");
  expect_refusal({"capture", "a.mp4", "--person", "all", "--follow", "0.5,0.5"}, 2, "excludes");
  expect_refusal({"capture", "a.mp4", "--follow", "2,0.5", "--follow", "0.5,0.5"}, 2, "--follow");
  std::vector<std::string> nine{"capture", "a.mp4"};
  for (int i = 0; i < 9; ++i) nine.insert(nine.end(), {"--follow", "0.5,0.5"});
  expect_refusal(nine, 2, "--follow is given 9 times");
}

TEST(PlacingAvatars, KeepsTheFormationAndGivesWideOnesRoom) {
  const auto places = [](const Avatar& avatar, float apart_m) {
    const CapturedDancer left{standing(1), human_proportions(), {2, 0, -1}};
    const CapturedDancer right{standing(1), human_proportions(), {2 + apart_m, 0, -1}};
    return place_avatars(std::array{left, right}, std::array{&avatar, &avatar});
  };
  EXPECT_TRUE(near(places(*make_figure(), 1)[0], Vec3(-0.5f, 0, 0), 1e-3f));

  const auto bun = must(make_character("bun"));
  float half_width_m = 0;
  for (const Vertex& vertex : bun->mesh.vertices)
    if (vertex.position.y < bun->proportions.rest[Bone::spine].y)
      half_width_m = std::max(half_width_m, vertex.position.x);
  const float x_m = places(*bun, 0.6f)[1].x;
  EXPECT_GT(x_m, half_width_m);
  EXPECT_LT(x_m, 2 * half_width_m);
}

}  // namespace
}  // namespace baolero::test
