#include "baolero/media/video_reader.hpp"
#include "support/command.hpp"
#include "support/glb.hpp"
#include "support/motion_files.hpp"

namespace baolero::test {
namespace {

using Program = Command;

TEST_F(Program, TheDemoWritesItsVideoUnasked) {
  ASSERT_EQ(baolero({"demo", "--size", "128x72", "--fps", "1"}).status, 0);
  const VideoInfo info = must(VideoReader::open(folder / "demo.mp4")).info();
  EXPECT_NEAR(info.duration_s, 24, 1.5);
  EXPECT_TRUE(info.has_sound);
}

TEST_F(Program, MakeWritesBothFormats) {
  ASSERT_EQ(baolero({"make", "bun"}).status, 0);
  EXPECT_THAT(folder.names(), ElementsAre("bun.glb", "bun.vrm"));
  EXPECT_THAT(read_file(folder / "bun.vrm"), HasSubstr("\"VRMC_vrm\""));
  expect_refusal({"make", "dumpling"}, 1, "dumpling");
}

TEST_F(Program, AFullDiskLeavesNoFile) {
  const Exit exit =
      Process(folder.path(), {"prlimit", "--fsize=9000", BAOLERO_PROGRAM, "make", "bun"}).wait();
  EXPECT_EQ(exit.status, 1);
  EXPECT_THAT(exit.err, HasSubstr("cannot write bun.glb"));
  EXPECT_THAT(folder.names(), IsEmpty());
}

TEST_F(Program, DrawingPassesVulkansValidation) {
  write_file(folder / "a.vrm", swatches_vrm().bytes());
  const Exit exit =
      Process(folder.path(),
              {"VK_INSTANCE_LAYERS=VK_LAYER_KHRONOS_validation",
               std::string("VK_ADD_LAYER_PATH=") + VULKAN_LAYER_DIR,
               "VK_KHRONOS_VALIDATION_VALIDATE_SYNC=true", "VK_LOADER_DEBUG=layer",
               "ASAN_OPTIONS=detect_leaks=0", BAOLERO_PROGRAM, "demo", "--size", "128x72",
               "--avatar", "a.vrm", "--renderer", "vulkan", "--sheet", "3", "-o", "a.png"})
          .wait();
  EXPECT_EQ(exit.status, 0);
  EXPECT_THAT(exit.err, HasSubstr("Insert instance layer \"VK_LAYER_KHRONOS_validation\""));
  EXPECT_THAT(exit.out + exit.err, Not(HasSubstr("Validation Error")));
}

TEST_F(Program, AGpuThatFailsGivesWayToTheCpu) {
  write_file(
      folder / "gpu.json",
      R"({"file_format_version": "1.0.0", "ICD": {"api_version": "1.3.0", "library_path": ")" MODULE_DIR
      R"(/failing_gpu.so"}})");
  write_file(folder / "walk.bvh", foreign_bvh());
  folder.ffmpeg("-f lavfi -i sine=duration=1 song.wav");
  const auto draw = [&](const std::string& setting, std::vector<std::string> arguments) {
    arguments.insert(arguments.begin(), {"VK_DRIVER_FILES=" + (folder / "gpu.json").string(),
                                         setting, "ASAN_OPTIONS=detect_leaks=0", BAOLERO_PROGRAM});
    arguments.insert(arguments.end(), {"--size", "64x64", "-o", "a.md5"});
    return Process(folder.path(), arguments).wait();
  };
  const auto last_sum = [&] {
    const std::string sums = read_file(folder / "a.md5");
    return sums.substr(sums.size() - 36);
  };
  EXPECT_EQ(draw("A=", {"play", "walk.bvh", "--renderer", "cpu"}).err, "wrote a.md5\n");
  const std::string by_rasteriser = last_sum();
  EXPECT_EQ(draw("FAILING_GPU_SUBMITS=1000", {"play", "walk.bvh"}).err, "wrote a.md5\n");
  EXPECT_NE(last_sum(), by_rasteriser);

  // It fails as it starts, and then in the middle of the film.
  for (const char* setting : {"A=", "FAILING_GPU_SUBMITS=40"}) {
    const Exit exit = draw(setting, {"play", "walk.bvh"});
    EXPECT_EQ(exit.status, 0);
    EXPECT_THAT(exit.err, HasSubstr("the GPU failed"));
    EXPECT_EQ(last_sum(), by_rasteriser);
    EXPECT_THAT(draw(setting, {"play", "walk.bvh", "--renderer", "vulkan"}).err,
                HasSubstr("Use --renderer cpu"));
  }
  const Exit crowd =
      draw("A=", {"dance", "song.wav", "--crowd", "2", "--avatar", "bun", "--fps", "2"});
  EXPECT_EQ(crowd.status, 0);
  EXPECT_THAT(crowd.err, HasSubstr("the GPU failed"));
}

TEST(Layers, AnIncludeFromALaterLayerFailsTheBuild) {
  const Scratch root;
  std::filesystem::create_directories(root / "src/runtime/rig");
  const auto check = [&](const std::string& header) {
    write_file(root / "src/runtime/rig/a.cpp", "#include " + header + "\n");
    return Process(root.path(), {CMAKE_PROGRAM, "-DROOT=" + root.path().string(),
                                 "-DLAYER=runtime/rig", "-DALLOWED=rig;core", "-P",
                                 std::string(SOURCE_DIR) + "/cmake/CheckIncludes.cmake"})
        .wait();
  };
  EXPECT_EQ(check("\"baolero/core/math.hpp\"").status, 0);
  for (const char* header : {"\"baolero/render/renderer.hpp\"", "\"../media/ffmpeg.hpp\"",
                             "<vulkan/vulkan.h>", "<unistd.h>"}) {
    const Exit exit = check(header);
    EXPECT_NE(exit.status, 0);
    EXPECT_THAT(exit.err, HasSubstr("src/runtime/rig/a.cpp may not include"));
  }
}

}  // namespace
}  // namespace baolero::test
