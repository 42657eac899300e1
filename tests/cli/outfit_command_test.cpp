#include "baolero/formats/gltf.hpp"
#include "baolero/formats/load.hpp"
#include "baolero/jobs/make.hpp"
#include "support/command.hpp"
#include "support/figure.hpp"
#include "support/glb.hpp"

namespace baolero::test {
namespace {

class Dressing : public Command {
 protected:
  void SetUp() override {
    write_file(folder / "me.glb", encode_glb(*make_figure()));
    ASSERT_EQ(baolero({"demo", "--avatar", "bun", "--end", "0.2", "-o", "still.bvh"}).status, 0);
  }

  static std::vector<std::string> wearing(const std::string& outfit,
                                          const std::string& avatar = "me.glb") {
    return {"play", "still.bvh", "--avatar", avatar, "--outfit", outfit, "-o", "out.glb"};
  }

  std::string materials(const std::string& file) const {
    return Glb(read_file(folder / file)).json["materials"].dump();
  }
};

TEST_F(Dressing, ExportsCarryEachKindOfItem) {
  Glb part(encode_glb(*make_figure()));
  for (Json& material : part.json["materials"]) material["name"] = "suit";
  part.node("leftFoot")["name"] = "unknown";  // No longer a whole humanoid.
  write_file(folder / "套装.glb", part.bytes());
  write_file(folder / "Party.JSON",
             "\xef\xbb\xbf"
             R"({"version": 1, "items": ["Crown", "sword",
    {"name": "wrap", "cut": "cape", "layer": "cape"},
    {"name": "snack", "prop": "apple", "on": "leftHand"},
    {"name": "suit", "skinned": "套装.glb", "bones": {"leftFoot": "unknown"}}]})");
  const Exit exit = baolero(wearing("Party.JSON"));
  ASSERT_EQ(exit.status, 0) << exit.err;
  for (const char* name : {"crown", "sword", "cape", "apple", "suit"})
    EXPECT_THAT(materials("out.glb"), HasSubstr(name));
  EXPECT_TRUE(load_avatar(folder / "out.glb"));
  ASSERT_EQ(baolero(wearing("套装.glb")).status, 0);
  EXPECT_THAT(materials("out.glb"), HasSubstr("suit"));
}

TEST_F(Dressing, MakeWritesAVrmWithTheSpringsOfItsOutfit) {
  must(run(
      MakeJob{.character = "boy", .outputs = {folder / "hero.vrm"}, .outfits = {"cape", "sword"}}));
  const auto hero = must(load_avatar(folder / "hero.vrm")).avatar;
  EXPECT_EQ(std::ranges::count_if(
                hero->springs.chains,
                [](const SpringChain& chain) { return chain.name.starts_with("cape"); }),
            7);
  EXPECT_EQ(hero->constraints.size(), 12u) << "one for each joint of the fist's fingers";
}

TEST_F(Dressing, OurItemsChangeMeisPicture) {
  std::vector<std::string> arguments{"play",   "still.bvh", "--avatar", "mei",
                                     "--size", "96x96",     "-o",       "mei.png"};
  ASSERT_EQ(baolero(arguments).status, 0);
  const std::string bare = read_file(folder / "mei.png");
  for (const char* item :
       {"crown", "straw-hat", "glasses", "sword", "skirt", "raincoat", "cape", "scarf"})
    arguments.insert(arguments.end(), {"--outfit", item});
  const Exit exit = baolero(arguments);
  ASSERT_EQ(exit.status, 0) << exit.err;
  EXPECT_NE(read_file(folder / "mei.png"), bare);
}

TEST_F(Dressing, RefusesWhatCannotBeWorn) {
  expect_refusal(wearing("crwon"), 1, "no item called \"crwon\"");
  expect_refusal(wearing("jacket", "bun"), 1, "Bun cannot wear jacket");
  write_file(folder / "flat.json",
             R"({"version": 1, "layers": [{"name": "a", "image": "a.png"}]})");
  folder.ffmpeg("-f lavfi -i color=red:16x16 -frames:v 1 a.png");
  expect_refusal(wearing("flat.json"), 1, "has only 2D layers");
  expect_refusal(wearing("crown", "flat.json"), 1, "is a 2D figure");
  std::filesystem::create_directory(folder / "in");
  for (const auto& [text, cause] : std::vector<std::pair<std::string, std::string>>{
           {R"("version": 2, "cut": "cape")", "newer"},
           {R"("version": 1, "cut": "kape")", "cut is \"kape\""},
           {R"("version": 1, "cut": "cape", "layer": "shrit")", "no order"},
           {R"("version": 1, "cut": "cape", "on": "top")", "on is not known"},
           {R"("version": 1, "cut": "cape", "prop": "hat")", "more than one"},
           {R"("version": 1, "prop": "hat")", "on is missing"},
           {R"("version": 1, "hides": {"regions": ["arm"]})", "\"arm\" is not a VRM bone"},
           {R"("version": 1, "skinned": "../me.glb")", "outside"},
           {R"("version": 1, "items": [])", "items is empty"}}) {
    write_file(folder / "in/bad.json", "{" + text + "}");
    expect_refusal(wearing("in/bad.json"), 1, cause);
  }
}

}  // namespace
}  // namespace baolero::test
