#include "baolero/formats/gltf.hpp"
#include "support/animated.hpp"
#include "support/command.hpp"
#include "support/glb.hpp"

namespace baolero::test {
namespace {

class PackCommand : public Command {
 protected:
  void SetUp() override { write_file(folder / "hero.vrm", swatches_vrm().bytes()); }
};

TEST_F(PackCommand, WritesAndReportsByAProfileOfTheUsers) {
  const std::string before = read_file(folder / "hero.vrm");
  write_file(folder / "小.json",
             "\xef\xbb\xbf{\"version\": 1,\r\n\"mesh\": {\"maxTriangles\": 3000, \"maxErrorMm\": "
             "50}, \"compress\": true}");
  const Exit exit =
      baolero({"pack", "hero.vrm", "--for", "小.json", "-o", "a.glb", "-o", "a.vrm", "--json"});
  ASSERT_EQ(exit.status, 0) << exit.err;
  const Json report = Json::parse(exit.out);
  EXPECT_EQ(report["before"]["bytes"], before.size());
  EXPECT_EQ(report["after"]["bytes"], read_file(folder / "a.glb").size());
  EXPECT_LE(report["after"]["triangles"], 3000);
  EXPECT_EQ(read_file(folder / "a.glb"), read_file(folder / "a.vrm"));
  EXPECT_EQ(read_file(folder / "hero.vrm"), before);
}

TEST_F(PackCommand, KeepsTheInputsAnimationBesideAMotionAndNamesWhatItLeavesOut) {
  const Avatar avatar = make_widening_figure();
  Glb glb(encode_glb(avatar, make_widening_take(avatar)));
  glb.json["animations"][0]["name"] = "walk";
  glb.json["extensionsUsed"].push_back("KHR_materials_clearcoat");
  write_file(folder / "walk.glb", glb.bytes());
  const Exit exit = baolero({"pack", "walk.glb", "--for", "web", "--motion", "walk.glb", "--outfit",
                             "crown", "-o", "a.glb"});
  ASSERT_EQ(exit.status, 0) << exit.err;
  EXPECT_THAT(exit.err, HasSubstr("walk.glb: the pack leaves out KHR_materials_clearcoat."));
  const Json animations = Glb(read_file(folder / "a.glb")).json["animations"];
  ASSERT_EQ(animations.size(), 2);
  EXPECT_EQ(animations[0]["name"], "walk");
  EXPECT_EQ(animations[1]["name"], "walk-2");
}

TEST_F(PackCommand, RefusesWhatItCannotDo) {
  expect_refusal({"pack", "hero.vrm", "--for", "web", "-o", "./hero.vrm"}, 1, "it is the input");
  expect_refusal({"pack", "hero.vrm", "--for", "mobil"}, 1, "mobile");
  expect_refusal({"pack", "hero.vrm", "--for", "web", "-o", "a.mp4"}, 2, "a.mp4");
  expect_refusal({"pack", "hero.vrm", "--for", "web", "--tolerance", "0"}, 2, "--tolerance");
  expect_refusal({"pack", "hero.vrm", "--for", "web", "--motion", "none.bvh"}, 1, "none.bvh");
  for (const auto& [text, cause] : {std::pair(R"({"version": 2})", "newer"),
                                    {R"({"version": 1, "mesh": {"maxTris": 9}})", "maxTris"},
                                    {R"({"version": 1, "mesh": {"levels": [0.2, 0.5]}})", "levels"},
                                    {R"({"version": 1, "textures": {"block": 7}})", "block"},
                                    {R"({"version": 1, "textures": {"maxSide": 0}})", "maxSide"}}) {
    write_file(folder / "own.json", text);
    expect_refusal({"pack", "hero.vrm", "--for", "own.json"}, 1, cause);
  }
}

}  // namespace
}  // namespace baolero::test
