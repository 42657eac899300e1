#include "baolero/formats/motion.hpp"
#include "support/animated.hpp"
#include "support/check.hpp"
#include "support/swatches.hpp"

namespace baolero::test {
namespace {

/// The GLB that Autodesk's SDK makes of our FBX file, which lies alone in its folder.
std::string read_by_autodesk(const Avatar& avatar, const Take& take) {
  const Scratch folder;
  write_file(folder / "ours.fbx", encode_fbx(avatar, take));
  const Exit exit = Process(folder.path(), {std::string(SOURCE_DIR) + "/tests/fbx2gltf/run",
                                            "--binary", "--anim-framerate", "bake30", "--input",
                                            "ours.fbx", "--output", "theirs"})
                        .wait();
  if (exit.status != 0) throw std::runtime_error(exit.out + exit.err);
  return read_file(folder / "theirs.glb");
}

TEST(AutodeskSdk, PlaysTheSkinAndMorphsOfOurFbx) {
  const Avatar avatar = make_widening_figure();
  const Take take = make_widening_take(avatar);
  const std::string bytes = read_by_autodesk(avatar, take);
  EXPECT_TRUE(bytes.contains(R"("widen")")) << "FBX2glTF gives a morph's name to its accessors";
  const AnimatedFile theirs(bytes, "theirs.glb");
  ASSERT_EQ(theirs.extras.animations.size(), 1);
  for (const int t : {0, 17, 30})
    EXPECT_LT(skin_gap_m(skin_in(avatar, take.frames[t]), theirs.skin_at(0, t / 30.f)), 0.001f)
        << t;
}

TEST(AutodeskSdk, ExtractsEveryTextureOfOurFbx) {
  Avatar avatar = make_widening_figure();
  avatar.textures = make_swatches().textures;
  for (Vertex& vertex : avatar.mesh.vertices) vertex.uvs[1] = {0.25f, 0.5f};
  Material& painted = avatar.mesh.primitives[0].material;
  painted.name = "painted";
  painted.emissive_colour = Vec3(1);
  painted.textures[Slot::base] = {
      .texture = 0, .uv_set = 1, .offset = {0.1f, 0}, .scale = {2, 0.5f}};
  painted.textures[Slot::normal].texture = 1;
  painted.textures[Slot::emissive].texture = 2;
  Material& glass = avatar.mesh.primitives[1].material;
  glass = {.name = "glass", .opacity = 0.25f, .alpha_mode = AlphaMode::blend};

  const Avatar theirs =
      AnimatedFile(read_by_autodesk(avatar, make_widening_take(avatar)), "theirs.glb").avatar;
  const auto called = [&](const std::string& name) {
    return theirs.mesh.primitives.at(
        std::ranges::find(theirs.mesh.primitives, name,
                          [](const Primitive& part) { return part.material.name; }) -
        theirs.mesh.primitives.begin());
  };
  const Primitive found = called("painted");
  for (const Slot slot : {Slot::base, Slot::normal, Slot::emissive})
    EXPECT_EQ(theirs.textures.at(found.material.textures[slot].texture).image.pixels,
              avatar.textures[painted.textures[slot].texture].image.pixels);
  EXPECT_TRUE(near({theirs.mesh.vertices[found.indices[0]].uvs[0], 0}, {0.6f, 0.25f, 0}));
  EXPECT_NEAR(called("glass").material.opacity, 0.25f, 1e-3f);
}

}  // namespace
}  // namespace baolero::test
