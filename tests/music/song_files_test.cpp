#include <cmath>
#include <fstream>
#include <numeric>

#include "baolero/media/mono_reader.hpp"
#include "formats/artwork.hpp"
#include "support/check.hpp"
#include "support/songs.hpp"

namespace baolero::test {
namespace {

class SongFiles : public testing::Test {
 protected:
  void SetUp() override { write_file(folder / "a.wav", encode_wav(played(tune), listening_rate)); }

  Tune tune = arranged({"chorus"}, 120);
  Scratch folder;
};

TEST_F(SongFiles, AnyFormatRateAndChannelsGiveTheSameBeats) {
  folder.ffmpeg(
      "-i a.wav -ar 44100 -ac 2 b.mp3 -ar 32000 -aac_coder fast b.m4a -ar 96000 -ac 2 b.flac "
      "-ar 48000 b.opus -ar 8000 -c:a pcm_u8 low.wav -af pan=stereo|c0=c0|c1=-1*c0 antiphase.wav "
      "-af pan=5.1|BL=c0|BR=c0 rear.flac -af pan=hexadecagonal|c10=c0 sixteen.wav");
  for (const char* name : {"a.wav", "b.mp3", "b.m4a", "b.flac", "b.opus", "low.wav",
                           "antiphase.wav", "rear.flac", "sixteen.wav"}) {
    const Song song = must(listen(folder / name));
    EXPECT_NEAR(song.duration_s, 8, 0.04) << name;
    EXPECT_GT(beat_f(song.beats, tune, {.from_s = 0.5}), 0.99) << name;
  }
}

TEST_F(SongFiles, AVideosSoundIsOnThePicturesClock) {
  folder.ffmpeg("-f lavfi -i color=s=64x64:r=5:d=9 -itsoffset 0.75 -i a.wav -c:a copy late.mkv");
  EXPECT_GT(beat_f(must(listen(folder / "late.mkv")).beats, tune, {.tune_start_s = 0.75}), 0.99);
}

TEST_F(SongFiles, ASongBeginsWithItsFirstSample) {
  folder.ffmpeg("-i a.wav b.mp3 -output_ts_offset 30000 -c:a mp2 broadcast.ts");
  EXPECT_NEAR(must(listen(folder / "b.mp3")).duration_s, 8, 0.001);
  EXPECT_NEAR(must(listen(folder / "broadcast.ts")).duration_s, 8, 0.1);
}

TEST_F(SongFiles, ChannelsInAntiphaseKeepTheirLevel) {
  folder.ffmpeg("-i a.wav -af pan=stereo|c0=c0|c1=-1*c0 antiphase.wav");
  const Samples wanted = played(tune);
  Samples found(wanted.size() + 99);
  MonoReader reader = must(MonoReader::open(folder / "antiphase.wav", listening_rate));
  EXPECT_EQ(reader.read(found), wanted.size());
  for (std::size_t i = 0; i < wanted.size(); i += 97) ASSERT_NEAR(found[i], wanted[i], 1e-3);
  EXPECT_EQ(reader.read(found), 0);
}

TEST_F(SongFiles, BadOnesAreRefusedAsSongs) {
  folder.ffmpeg("-i a.wav -t 1 whole.m4a -t 1 -ar 500 slow.wav");
  folder.ffmpeg("-f lavfi -i color=s=64x64:d=0.2 mute.mp4");
  write_file(folder / "cut.m4a", read_file(folder / "whole.m4a").substr(0, 2000));
  write_file(folder / "notes.mp3", "These are only words.\n");
  write_file(folder / "empty.ogg", "");
  write_file(folder / "header.wav", encode_wav({}, 48000));
  for (const auto& [name, cause] : {std::pair("none.mp3", "does not exist"),
                                    {"empty.ogg", "is empty"},
                                    {"notes.mp3", "is not a sound file"},
                                    {"cut.m4a", "cut short"},
                                    {"header.wav", "no sound"},
                                    {"slow.wav", "500 Hz"},
                                    {"mute.mp4", "has no sound"}}) {
    const auto song = listen(folder / name);
    ASSERT_THAT(error_of(song), testing::AllOf(HasSubstr(name), HasSubstr(cause)));
    EXPECT_THAT(song.error().message + song.error().hint, Not(HasSubstr("video")));
  }
}

TEST_F(SongFiles, ACutOneGivesItsStartWithAWarning) {
  write_file(folder / "cut.wav", read_file(folder / "a.wav").substr(0, 300'001));
  std::string warning;
  const Song song =
      must(listen(folder / "cut.wav", {}, {.warn = [&](auto text) { warning = text; }}));
  EXPECT_NEAR(song.duration_s, 6.2, 0.1);
  EXPECT_THAT(warning, HasSubstr("cut short"));
}

TEST_F(SongFiles, OnlyLiveListeningNeedsNoModel) {
  EXPECT_THAT(error_of(listen(folder / "a.wav", {folder.path()})), HasSubstr("is missing"));
  EXPECT_TRUE(listen(folder / "a.wav", {folder.path(), true}));
  write_file(folder / "beatnet_1.pt", std::string(1'612'179, 'x'));
  EXPECT_THAT(error_of(listen(folder / "a.wav", {folder.path()})), HasSubstr("is damaged"));
}

TEST_F(SongFiles, EachTensorOfTheModelIsChecked) {
  using namespace std::string_literals;
  const auto text = [](const std::string& word) {
    return "X"s + static_cast<char>(word.size()) + "\0\0\0"s + word;
  };
  // The first tensor as PyTorch pickles it: 2 x 1 x 10 floats, at the start of storage 0.
  const std::string first = "\x80\2(" + text("conv1.weight") +
                            "ctorch._utils\n_rebuild_tensor_v2\n((" + text("storage") +
                            "ctorch\nFloatStorage\n" + text("0") + text("cpu") +
                            "K\24tQK\0K\2K\1K\12\x87K\12K\12K\1\x87\x89tRu."s;
  const auto refusal = [&](const std::string& from, const std::string& to,
                           const std::string& storage = std::string(80, '\0')) {
    const std::string pickle = std::string(first).replace(first.find(from), from.size(), to);
    write_file(folder / "beatnet_1.pt",
               stored_zip({{"archive/data.pkl", pickle}, {"archive/data/0", storage}}));
    return error_of(listen(folder / "a.wav", {folder.path()}));
  };
  EXPECT_THAT(refusal("", ""), HasSubstr("conv1.bias is missing"));
  EXPECT_THAT(refusal("conv1", "conv2"), HasSubstr("conv1.weight is missing"));
  EXPECT_THAT(refusal("Float", "Half"), HasSubstr("conv1.weight is not of 32-bit floats"));
  EXPECT_THAT(refusal("K\2K\1", "K\1K\2"), HasSubstr("conv1.weight has another shape"));
  EXPECT_THAT(refusal("K\1\x87", "K\2\x87"), HasSubstr("conv1.weight has another shape"));
  EXPECT_THAT(refusal("QK\0"s, "QK\1"), HasSubstr("conv1.weight is cut short"));
  EXPECT_THAT(refusal("", "", std::string(80, '\xff')), HasSubstr("conv1.weight is not finite"));
  EXPECT_THAT(refusal("u.", "u"), HasSubstr("list of tensors is cut short"));
  EXPECT_THAT(refusal("u.", "i."), HasSubstr("more than tensors"));
}

TEST(AnnotatedSongs, ScoreAsTheManualSays) {
  namespace fs = std::filesystem;
  const fs::path clips = fs::path(SOURCE_DIR) / "../shared/data/music/beats";
  if (!fs::is_directory(clips)) GTEST_SKIP() << "There are no annotated clips in " << clips;
  constexpr double first_s = 5;
  std::array<std::vector<double>, 2> scores;
  for (fs::path path : fs::directory_iterator(clips)) {
    if (path.extension() != ".beats") continue;
    std::vector<double> wanted_s;
    std::ifstream lines(path);
    for (std::string line; std::getline(lines, line);)
      if (const double time_s = std::strtod(line.c_str(), nullptr); time_s >= first_s)
        wanted_s.push_back(time_s);
    for (const bool live : {false, true}) {
      const Song song = must(listen(path.replace_extension(".ogg"), {.live = live}));
      std::vector<double> found_s;
      for (const Beat& beat : song.beats)
        if (beat.time_s >= first_s) found_s.push_back(beat.time_s);
      scores[live].push_back(f_measure_of(found_s, wanted_s));
    }
  }
  EXPECT_GE(std::reduce(scores[0].begin(), scores[0].end()) / scores[0].size(), 0.83);
  EXPECT_GE(std::reduce(scores[1].begin(), scores[1].end()) / scores[1].size(), 0.72);
}

}  // namespace
}  // namespace baolero::test
