#include <format>

#include "baolero/formats/load.hpp"
#include "baolero/formats/motion.hpp"
#include "support/command.hpp"
#include "support/glb.hpp"
#include "support/measures.hpp"

namespace baolero::test {
namespace {

using Performers = Command;

TEST_F(Performers, AreNumberedFromTheAudiencesLeftAndThoseLeftOutAreNamed) {
  write_file(folder / "s.lua",
             "actor('girl', {x = 1}) actor('bun', {x = -1}) actor('boy') wait(0.2)");
  const std::string said = must_run({"run", "s.lua", "-o", "a{n}.glb", "-o", "lead.bvh"});
  EXPECT_THAT(folder.names(), ElementsAre("a1.glb", "a2.glb", "a3.glb", "lead.bvh", "s.lua"));
  for (int n = 0; const char* name : {"Bun", "Boy", "Girl"}) {
    const std::string file = std::format("a{}.glb", ++n);
    EXPECT_EQ(must(load_avatar(folder / file)).avatar->name, name);
    EXPECT_THAT(said, HasSubstr("wrote " + file));
  }
  EXPECT_THAT(said,
              HasSubstr("lead.bvh holds only Girl, and leaves out Bun, Boy. Name it lead{n}.bvh"));
  EXPECT_THAT(said, Not(HasSubstr("a4")));
}

TEST_F(Performers, EachHasItsOwnPartAndTheFirstIsReadBackFromTheGroupsFile) {
  must_run({"demo", "--avatar", "boy", "--avatar", "girl", "--start", "4", "--end", "6", "-o",
            "a{n}.json", "-o", "a{n}.bvh", "-o", "all.glb", "-o", "all.fbx"});
  const auto motion = [&](const char* name) {
    Performance read = must(load_motion(folder / name)).performance;
    const Vec3 start = flatten(read.frames[0].pose.travel);
    for (PerformanceFrame& frame : read.frames) frame.pose.travel -= start;
    return read;
  };
  EXPECT_GT(joint_error(motion("a1.json"), motion("a2.json")).mean_m, 0.02f);
  for (const char* group : {"all.glb", "all.fbx"})
    EXPECT_LT(joint_error(motion(group), motion("a1.bvh")).worst_m, 0.005f) << group;
}

TEST_F(Performers, AGroupsFileCreditsAllStandsThemApartAndIsReadAsItsFirst) {
  must_run({"demo", "--end", "0.2", "-o", "all.glb", "-o", "all.fbx"});
  for (const char* name : {"all.glb", "all.fbx"}) {
    const auto read = must(load_avatar(folder / name)).avatar;
    for (const int joint : read->skeleton.humanoid.values)
      if (joint != no_joint) {
        EXPECT_THAT(read->skeleton.joints[joint].name, Not(HasSubstr(":"))) << name;
      }
  }
  const auto read = must(load_avatar(folder / "all.glb")).avatar;
  for (const char* member : {"Bun", "Girl", "Boy", "Pony"})
    EXPECT_THAT(read->name, HasSubstr(member));
  EXPECT_THAT(read->credits.terms, IsEmpty());

  const Glb glb(read_file(folder / "all.glb"));
  float last_x = -100;
  for (const nlohmann::json& skin : glb.json["skins"]) {
    const float x = glb.json["nodes"][skin["joints"][0].get<int>()]["translation"][0];
    EXPECT_GT(x, std::exchange(last_x, x) + 0.5f);
  }
}

TEST_F(Performers, OneThatGrowsKeepsItsPlaceAndHeightInItsMotion) {
  write_file(folder / "s{n}.lua", R"(
    local girl = actor("girl", {x = 1, scale = 0.001})
    wait(0.2) girl.scale = 1 wait(0.2) girl.scale = 2 wait(0.2))");
  must_run({"run", "s{n}.lua", "-o", "a.bvh"});
  const Performance motion = must(load_motion(folder / "a.bvh")).performance;
  for (const PerformanceFrame& frame : motion.frames)
    EXPECT_TRUE(near(frame.pose.travel, motion.frames[0].pose.travel, 0.1f));
  EXPECT_THAT(must_run({"run", "s{n}.lua", "--size", "64x64"}), HasSubstr("wrote s1.mp4"));
}

TEST_F(Performers, AScriptsActorIsOneBodyThroughItsOutfitsAndIsHiddenWhileAway) {
  write_file(folder / "s.lua", R"(
    prop("key") wait(0.5)
    local boy = actor("boy") wait(0.5)
    boy:equip("cape") wait(0.5))");
  must_run({"run", "s.lua", "--fps", "10", "-o", "a.glb", "-o", "a{n}.bvh"});
  EXPECT_THAT(folder.names(), ElementsAre("a.glb", "a1.bvh", "s.lua"));
  EXPECT_THAT(read_file(folder / "a1.bvh"), HasSubstr("Frames: 15\n"));

  const Glb glb(read_file(folder / "a.glb"));
  const nlohmann::json& animation = glb.json["animations"][0];
  std::vector<std::string> shown;
  for (const nlohmann::json& channel : animation["channels"]) {
    if (channel["target"]["path"] != "scale") continue;
    const nlohmann::json& keys =
        glb.json["accessors"]
                [animation["samplers"][channel["sampler"].get<int>()]["output"].get<int>()];
    const std::size_t offset = glb.json["bufferViews"][keys["bufferView"].get<int>()]["byteOffset"];
    std::array<Vec3, 15> scales{};
    std::memcpy(scales.data(), &glb.binary[offset], sizeof scales);
    shown.emplace_back();
    for (const Vec3 scale : scales) shown.back() += scale.y > 0.5f ? '#' : '.';
  }
  EXPECT_THAT(shown, ElementsAre(".....#####.....", "..........#####"));
}

}  // namespace
}  // namespace baolero::test
