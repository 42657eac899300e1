#include "baolero/music/tune.hpp"
#include "support/command.hpp"
#include "support/glb.hpp"

namespace baolero::test {
namespace {

using CrowdDance = Command;

TEST_F(CrowdDance, IsFilmedAndPassesVulkansValidation) {
  const std::vector<std::string> form{"verse"};
  write_file(folder / "song.wav", encode_wav(render_tune(demo_tune(form), 12'000), 12'000));
  write_file(folder / "a.vrm", swatches_vrm().bytes());
  std::vector<std::string> command{"VK_INSTANCE_LAYERS=VK_LAYER_KHRONOS_validation",
                                   std::string("VK_ADD_LAYER_PATH=") + VULKAN_LAYER_DIR,
                                   "VK_KHRONOS_VALIDATION_VALIDATE_SYNC=true",
                                   "VK_LOADER_DEBUG=layer", "ASAN_OPTIONS=detect_leaks=0"};
  command.insert(command.end(), {BAOLERO_PROGRAM, "dance", "song.wav", "--crowd", "12",
                                 "--avatar",      "a.vrm", "--avatar", "bun",     "--size",
                                 "128x72",        "--fps", "2",        "--start", "2",
                                 "--end",         "4",     "--set",    "park",    "--renderer",
                                 "vulkan",        "-o",    "a.mp4"});
  const Exit exit = Process(folder.path(), command).wait();
  EXPECT_EQ(exit.status, 0);
  EXPECT_THAT(exit.err, HasSubstr("Insert instance layer"));
  EXPECT_THAT(exit.out + exit.err, Not(HasSubstr("Validation Error")));
  EXPECT_THAT(folder.ffprobe("a.mp4"), HasSubstr("aac"));
}

TEST_F(CrowdDance, SharesItsMeshesInAGlbAndIsRefusedOverTheLimitOfJoints) {
  folder.ffmpeg("-f lavfi -i sine=duration=1 song.wav");
  must_run({"dance", "song.wav", "--crowd", "9", "--avatar", "bun", "-o", "a.glb"});
  const Glb glb(read_file(folder / "a.glb"));
  EXPECT_EQ(glb.json["skins"].size(), 9);
  EXPECT_LE(glb.json["meshes"].size(), 2);
  expect_refusal({"dance", "song.wav", "--crowd", "2000", "--avatar", "girl", "-o", "b.glb"}, 1,
                 "cannot write b.glb: the scene has");
}

}  // namespace
}  // namespace baolero::test
