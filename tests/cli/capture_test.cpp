#include <csignal>
#include <format>
#include <thread>

#include "baolero/dance/routine.hpp"
#include "baolero/formats/motion.hpp"
#include "baolero/media/video_reader.hpp"
#include "support/check.hpp"
#include "support/command.hpp"
#include "support/figure.hpp"
#include "support/measures.hpp"

namespace baolero::test {
namespace {

using CaptureCommand = Command;

/// The figure waves its left hand for a second.
void film_wave(const Scratch& folder) {
  constexpr Size size{360, 640};
  film_figure(folder / "wave.mp4", trim(demo_routine(15), 0.9, 1.9), size, tripod(size));
}

TEST_F(CaptureCommand, MakesEveryOutputFromAPhonesVideo) {
  film_wave(folder);
  folder.ffmpeg("-i wave.mp4 -f lavfi -i sine=d=1 -vf transpose=1 sideways.mp4");
  folder.ffmpeg("-display_rotation 90 -i sideways.mp4 -c copy 舞:1%d.mov");
  const Exit exit = baolero({"capture", "舞:1%d.mov", "--avatar", "bun", "-o", "a.mp4", "-o",
                             "a.png", "-o", "a.bvh", "-o", "a.GLB", "--fps", "10", "--sheet", "4"});
  ASSERT_EQ(exit.status, 0) << exit.err;
  EXPECT_EQ(exit.out, "");
  const VideoInfo info = must(VideoReader::open(folder / "a.mp4")).info();
  EXPECT_EQ(info.size, (Size{720, 1280}));
  EXPECT_NEAR(info.duration_s, 1, 0.01);
  EXPECT_TRUE(info.has_sound);
  EXPECT_THAT(read_file(folder / "a.bvh"), HasSubstr("Frames: 10\n"));
  EXPECT_THAT(read_file(folder / "a.GLB"), HasSubstr("\"animations\""));
  EXPECT_THAT(folder.ffprobe("a.png"), HasSubstr("codec_name=png"));
}

TEST_F(CaptureCommand, TrimsMirrorsAndRepeatsItself) {
  film_wave(folder);
  const auto motion = [&](std::vector<std::string> flags) {
    flags.insert(flags.begin(),
                 {"capture", "wave.mp4", "-o", "a.bvh", "--start", "0.2", "--end", "0.8"});
    EXPECT_EQ(baolero(flags).status, 0);
    return read_file(folder / "a.bvh");
  };
  const std::string plain = motion({});
  EXPECT_THAT(plain, HasSubstr("Frames: 18\n"));
  EXPECT_EQ(motion({}), plain);
  EXPECT_NE(motion({"--mirror"}), plain);
}

TEST_F(CaptureCommand, CompareShowsTheSourceWithItsLandmarks) {
  film_wave(folder);
  ASSERT_EQ(baolero({"capture", "wave.mp4", "--compare", "--size", "400x320", "--fps", "5", "-o",
                     "a.mp4"})
                .status,
            0);
  const Image picture = must(must(VideoReader::open(folder / "a.mp4")).picture({400, 320}));
  const Image source = must(must(VideoReader::open(folder / "wave.mp4")).picture({180, 320}));
  const auto orange = [](Pixel pixel) { return pixel.r > 220 && pixel.g < 150 && pixel.b < 70; };
  EXPECT_GT(std::ranges::count_if(picture.pixels, orange), 50);
  EXPECT_EQ(std::ranges::count_if(source.pixels, orange), 0);
  EXPECT_TRUE(near(rgb(picture.at(20, 300)), rgb(source.at(20, 300)), 10));
}

/// Writes the wave as wide.mp4, and as two videos that change between its wide and narrow shapes.
void film_wave_in_two_shapes(const Scratch& folder) {
  film_wave(folder);
  folder.ffmpeg("-i wave.mp4 -vf pad=1138:640:-1:0 -preset ultrafast wide.mp4");
  for (const std::string name : {"wave", "wide"})
    folder.ffmpeg(
        std::format("-i {0}.mp4 -t 0.5 -c:v libx264 -preset ultrafast {0}1.ts -ss 0.5 -c:v libx264 "
                    "-preset ultrafast {0}2.ts",
                    name));
  write_file(folder / "widens.ts", read_file(folder / "wave1.ts") + read_file(folder / "wide2.ts"));
  write_file(folder / "narrows.ts",
             read_file(folder / "wide1.ts") + read_file(folder / "wave2.ts"));
}

TEST_F(CaptureCommand, AVideoThatChangesShapeGivesTheSameDance) {
  film_wave_in_two_shapes(folder);
  const auto motion = [&](std::vector<std::string> arguments) {
    arguments.insert(arguments.begin(), {"capture", "-o", "a.json"});
    const Exit exit = baolero(arguments);
    EXPECT_EQ(exit.status, 0) << exit.err;
    return must(load_motion(folder / "a.json")).performance;
  };
  const Performance wide = motion({"wide.mp4"});
  for (const Performance& found :
       {motion({"widens.ts", "--follow", "0.5,0.5,0.2"}), motion({"narrows.ts"})}) {
    ASSERT_EQ(found.frames.size(), wide.frames.size());
    EXPECT_LT(joint_error(wide, found).worst_m, 0.04);
  }
}

TEST_F(CaptureCommand, CompareShowsEachFrameInItsOwnShape) {
  film_wave_in_two_shapes(folder);
  ASSERT_EQ(baolero({"capture", "widens.ts", "--compare", "--size", "400x320", "--fps", "5", "-o",
                     "a.mp4"})
                .status,
            0);
  VideoReader video = must(VideoReader::open(folder / "a.mp4"));
  const Pixel wall =
      must(must(VideoReader::open(folder / "wave.mp4")).picture({180, 320})).at(20, 20);
  EXPECT_TRUE(near(rgb(must(video.picture({400, 320})).at(20, 20)), rgb(wall), 10));
  // The wide frame is a strip across the middle of its pane.
  video.skip_to(0.8);
  const Image later = must(video.picture({400, 320}));
  EXPECT_LT(later.at(90, 20).g, 40);
  EXPECT_LT(later.at(20, 160).g, 10);
}

TEST_F(CaptureCommand, ACutVideoYieldsItsStartWithAWarning) {
  film_wave(folder);
  folder.ffmpeg("-stream_loop 1 -i wave.mp4 -g 1 -movflags +faststart whole.mp4");
  const std::string bytes = read_file(folder / "whole.mp4");
  write_file(folder / "cut.mp4", bytes.substr(0, bytes.size() / 2));
  const Exit exit = baolero({"capture", "cut.mp4", "-o", "a.bvh"});
  EXPECT_EQ(exit.status, 0);
  EXPECT_THAT(exit.err, HasSubstr("warning: cut.mp4 is cut short"));
  EXPECT_THAT(read_file(folder / "a.bvh"), HasSubstr("Frames:"));
}

TEST_F(CaptureCommand, BadInputGetsOneErrorAndChangesNothing) {
  write_file(folder / "out.bvh", "earlier");
  write_file(folder / "empty.mp4", "");
  write_file(folder / "notes.mp4", std::string(5000, 'a'));
  folder.ffmpeg("-f lavfi -i testsrc2=s=320x240:d=0.5 nobody.mp4");
  for (const auto& [name, cause] : {std::pair("missing.mp4", "missing.mp4 does not exist"),
                                    {"empty.mp4", "empty.mp4 is empty"},
                                    {"notes.mp4", "notes.mp4 is not a video"},
                                    {"nobody.mp4", "nobody was found in nobody.mp4"}})
    expect_refusal({"capture", name, "-o", "out.bvh"}, 1, cause);
  expect_refusal({"capture", "nobody.mp4", "-o", "out.bvh", "-o", "no/out.mp4"}, 1,
                 "cannot write no/out.mp4");
  expect_refusal({"capture", "nobody.mp4", "-o", "./nobody.mp4"}, 1, "it is the input");
  EXPECT_EQ(read_file(folder / "out.bvh"), "earlier");
}

TEST_F(CaptureCommand, BadUsageExitsWithTwo) {
  expect_refusal({}, 2, "no command");
  expect_refusal({"capture"}, 2, "video");
  for (const auto& [flag, value] : {std::pair("--size", "big"),
                                    {"--size", "641x480"},
                                    {"--size", "9000x64"},
                                    {"--fps", "nan"},
                                    {"--start", "-1"},
                                    {"--end", "0"},
                                    {"--sheet", "4"},
                                    {"--person", "0"},
                                    {"--quality", "great"}})
    expect_refusal({"capture", "a.mp4", flag, value}, 2, flag);
  expect_refusal({"capture", "a.mp4", "-o", "a.txt"}, 2, "a.txt");
}

TEST_F(CaptureCommand, CtrlCLeavesAnEarlierOutputWhole) {
  film_wave(folder);
  folder.ffmpeg("-stream_loop 3 -i wave.mp4 -c copy long.mp4");
  write_file(folder / "out.mp4", "earlier");
  const auto before = folder.names();
  const Process process(folder.path(), {BAOLERO_PROGRAM, "capture", "long.mp4", "--size",
                                        "1920x1080", "-o", "out.mp4"});
  for (int waits = 0; waits < 6000 && folder.names() == before; ++waits)
    std::this_thread::sleep_for(std::chrono::milliseconds(10));
  process.signal(SIGINT);
  const Exit exit = process.wait();
  EXPECT_EQ(exit.status, 1);
  EXPECT_THAT(exit.err, HasSubstr("error: interrupted"));
  EXPECT_EQ(folder.names(), before);
  EXPECT_EQ(read_file(folder / "out.mp4"), "earlier");
}

}  // namespace
}  // namespace baolero::test
