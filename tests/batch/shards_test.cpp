#include <ranges>
#include <set>

#include "baolero/dance/routine.hpp"
#include "baolero/music/tune.hpp"
#include "batch_fixture.hpp"
#include "support/figure.hpp"

namespace baolero::test {
namespace {

/// The checksums in the last column of each line.
std::vector<std::string> last_words(const std::string& lines) {
  std::vector<std::string> words;
  std::istringstream stream(lines);
  for (std::string line; std::getline(stream, line);)
    if (!line.starts_with('#')) words.push_back(line.substr(line.rfind(' ') + 1));
  return words;
}

class Shards : public BatchFixture {
 protected:
  /// Makes the film whole and in shards, into whole.TYPE and joined.TYPE.
  void expect_same_frames(const Arguments& film, const std::string& shard_s,
                          const Arguments& types = {}) const {
    const auto writing = [&](const std::string& stem) {
      Arguments command = with(film, {"--size", "96x64", "-o", stem + ".md5"});
      for (const std::string& type : types) command = with(command, {"-o", stem + type});
      return command;
    };
    const Exit whole = baolero(writing("whole"));
    ASSERT_EQ(whole.status, 0) << whole.err;
    write_jobs({writing("joined")});
    const Process running(folder.path(),
                          {BAOLERO_PROGRAM, "batch", "jobs.jsonl", "--shard-seconds", shard_s});
    await_worker("2");
    const Exit joined = running.wait();
    ASSERT_EQ(joined.status, 0) << joined.err;
    const std::vector<std::string> frames = last_words(read_file(folder / "whole.md5"));
    EXPECT_GT(std::set(frames.begin(), frames.end()).size(), frames.size() / 2);
    EXPECT_EQ(read_file(folder / "joined.md5"), read_file(folder / "whole.md5"));
  }
};

TEST_F(Shards, EightGiveTheFramesAndSoundOfOne) {
  expect_same_frames({"demo", "--avatar", "girl", "--wind", "3", "--start", "7", "--end", "11"},
                     "0.5", {".mp4", ".webm", ".mov", ".bvh", ".png"});
  EXPECT_EQ(last_words(read_file(folder / "joined.md5")).size(), 120);
  for (const std::string type : {".bvh", ".png"})
    EXPECT_EQ(read_file(folder / ("joined" + type)), read_file(folder / ("whole" + type)));
  for (const std::string type : {".mp4", ".webm", ".mov"}) {
    EXPECT_EQ(sums_of("joined" + type, "-vn"), sums_of("whole" + type, "-vn")) << type;
    // With the pictures made alike, what is left to compare is their times.
    const std::string times = "-an -vf lutyuv=0:0:0 -fps_mode passthrough";
    EXPECT_EQ(sums_of("joined" + type, times), sums_of("whole" + type, times)) << type;
  }
}

TEST_F(Shards, AJoinCopiesWhatTheShardsEncoded) {
  const auto step = [](const std::string& name) -> Arguments {
    return {"demo",  "--avatar",        "bun",  "--size",  "96x64",  "--end",
            "2",     "--background",    "none", "-o",      "a.webm", "--shard-dir",
            "parts", "--shard-seconds", "1",    "--shard", name};
  };
  expect_refusal(step("1"), 1, "parts");
  EXPECT_THAT(baolero(step("lead")).err, HasSubstr("shards to draw: 2"));
  ASSERT_EQ(baolero(step("1")).status, 0);
  expect_refusal(step("join"), 1, "2.webm");
  expect_refusal(step("3"), 1, "has no shard 3");
  expect_refusal(with(step("2"), {"--fps", "24"}), 1, "is for a film of 60 frames");
  ASSERT_EQ(baolero(step("2")).status, 0);
  ASSERT_EQ(baolero(step("join")).status, 0);
  const auto pictures = [&](const std::string& name) {
    folder.ffmpeg("-c:v libvpx-vp9 -i " + name + " -an -pix_fmt rgba -f rawvideo raw");
    return read_file(folder / "raw");
  };
  const std::string joined = pictures("a.webm");
  EXPECT_TRUE(joined == pictures("parts/1.webm") + pictures("parts/2.webm"));
  EXPECT_EQ(joined[3], 0);
}

TEST_F(Shards, AStoryKeepsItsCutsAndCaptions) {
  expect_same_frames({"story", "He gave her a book in the rain", "--fps", "6"}, "4");
}

TEST_F(Shards, ACrowdKeepsItsSteps) {
  write_file(folder / "song.wav", demo_tune_wav());
  expect_same_frames({"dance", "song.wav", "--crowd", "12", "--avatar", "girl", "--start", "4",
                      "--end", "6", "--fps", "12"},
                     "1");
}

TEST_F(Shards, AScriptKeepsItsActs) {
  expect_same_frames({"run", SOURCE_DIR "/examples/dress_up.lua", "--fps", "4"}, "6");
}

TEST_F(Shards, ACaptureKeepsItsSourceAndAMovingBackground) {
  constexpr Size size{270, 480};
  film_figure(folder / "wave.mp4", trim(demo_routine(15), 0.9, 2.1), size, tripod(size));
  folder.ffmpeg("-f lavfi -i testsrc2=s=96x64:d=0.4 behind.mp4");
  expect_same_frames({"capture", "wave.mp4", "--compare", "--background", "behind.mp4"}, "0.6");
}

}  // namespace
}  // namespace baolero::test
