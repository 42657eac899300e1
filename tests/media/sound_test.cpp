#include <cmath>
#include <cstring>
#include <format>

#include "baolero/media/mono_reader.hpp"
#include "baolero/media/video_reader.hpp"
#include "baolero/media/video_writer.hpp"
#include "baolero/media/wav.hpp"
#include "support/command.hpp"

namespace baolero::test {
namespace {

using Waveform = std::vector<float>;

constexpr int film_rate = SoundReader::sample_rate;

std::ptrdiff_t film_samples(double time_s) { return std::lround(time_s * film_rate); }

/// A rising tone, in which any dropout shows, and a drum, which makes codecs change block size.
std::string drum_song(double duration_s, int rate_hz = film_rate) {
  return std::format(
      R"(-f lavfi -i aevalsrc=0.3*sin(2*PI*(200+20*t)*t)+0.4*exp(-80*mod(t+0.1\,0.25))*)"
      R"(cos(2*PI*900*t):c=stereo:s={}:d={} )",
      rate_hz, duration_s);
}

/// The left channel that a film gets.
Waveform film_sound(const std::filesystem::path& path, double duration_s, double start_s = 0) {
  Waveform left(film_samples(duration_s));
  Waveform right(left.size());
  must(SoundReader::open(path, start_s)).read(left, right);
  return left;
}

/// What listening gets, of a file of up to 20 s.
Waveform heard_sound(const std::filesystem::path& path) {
  MonoReader reader = must(MonoReader::open(path, film_rate));
  Waveform samples(film_samples(20));
  samples.resize(reader.read(samples));
  EXPECT_FALSE(reader.met_damage()) << path;
  return samples;
}

/// A stretch of the song, and the time at which it should be found.
struct SoundPassage {
  double from_s = 0;
  double to_s = 0;
  double at_s = 0;
  double max_lag_s = 0.0001;
};

class SoundFiles : public Command {
 protected:
  void SetUp() override {
    folder.ffmpeg(drum_song(6) + "-af pan=mono|c0=c0 -f f32le song.raw");
    const std::string bytes = read_file(folder / "song.raw");
    song.resize(bytes.size() / sizeof(float));
    std::memcpy(song.data(), bytes.data(), bytes.size());
  }

  void join(const std::string& name, const std::vector<std::string>& parts) const {
    std::string bytes;
    for (const std::string& part : parts) bytes += read_file(folder / part);
    write_file(folder / name, bytes);
  }

  /// Whether the passage is on time and at its level, with no 5 ms of it missing or out of place.
  testing::AssertionResult holds(const Waveform& sound, const SoundPassage& passage) const {
    constexpr std::ptrdiff_t window = film_rate / 200;
    const std::ptrdiff_t count = film_samples(passage.to_s - passage.from_s);
    const std::ptrdiff_t most_lag = film_samples(passage.max_lag_s);
    if (film_samples(passage.at_s) + count + most_lag > std::ssize(sound))
      return testing::AssertionFailure() << "the sound ends after " << sound.size() << " samples";
    const float* wanted = &song[film_samples(passage.from_s)];
    const auto error = [&](const float* found, std::ptrdiff_t first, std::ptrdiff_t length) {
      double sum = 0;
      for (std::ptrdiff_t i = first; i < first + length; ++i)
        sum += (found[i] - wanted[i]) * (found[i] - wanted[i]);
      return std::sqrt(sum / static_cast<double>(length));
    };
    const float* on_time = &sound[film_samples(passage.at_s)];
    const float* found = on_time;
    double least = 1;
    for (std::ptrdiff_t lag = -most_lag; lag <= most_lag; ++lag) {
      if (const double own = error(on_time + lag, 0, 10 * window); own < least) {
        least = own;
        found = on_time + lag;
      }
    }
    // The tone's own RMS is 0.21, so an error of 0.025 throughout is 1 dB of level.
    for (std::ptrdiff_t first = 0; first + window <= count; first += window)
      if (const double own = error(found, first, window); own > 0.08)
        return testing::AssertionFailure() << "off by " << own << " after " << first << " samples";
    if (const double whole = error(found, 0, count); whole > 0.025)
      return testing::AssertionFailure() << "off by " << whole << " throughout";
    return testing::AssertionSuccess();
  }

  void expect_in_both_readers(const std::string& name,
                              const std::vector<SoundPassage>& passages) const {
    const Waveform heard = heard_sound(folder / name);
    const Waveform filmed = film_sound(folder / name, 20);
    for (const SoundPassage& passage : passages) {
      EXPECT_TRUE(holds(heard, passage)) << name << " as heard at " << passage.at_s;
      EXPECT_TRUE(holds(filmed, passage)) << name << " as filmed at " << passage.at_s;
    }
  }

  /// Makes a film with a part of the file's sound, and gives the film's samples.
  Waveform through_film(const std::string& name, double duration_s, double start_s) const {
    auto file = must(StagedFile::create(folder / "film.mp4"));
    auto writer = must(
        VideoWriter::open(file, {{16, 16}, 2}, must(SoundReader::open(folder / name, start_s))));
    for (int frame = 0; frame < 2 * duration_s; ++frame) must(writer.write(Image({16, 16})));
    must(writer.finish());
    must(file.commit());
    return film_sound(folder / "film.mp4", duration_s);
  }

  Waveform song;
};

struct SongFormat {
  const char* name;
  const char* codec;
  /// The encoder's delay in samples, where the container has no way to state it.
  int delay = 0;
};

constexpr auto song_formats = std::to_array<SongFormat>({{"a.wav", "pcm_s16le"},
                                                         {"a.aiff", "pcm_s16be"},
                                                         {"a.flac", "flac"},
                                                         {"alac.m4a", "alac"},
                                                         {"a.mp3", "libmp3lame"},
                                                         {"aac.m4a", "aac"},
                                                         {"aac.mp4", "aac"},
                                                         {"adts.aac", "aac", 1024},
                                                         {"vorbis.ogg", "libvorbis"},
                                                         {"vorbis.webm", "libvorbis"},
                                                         {"vorbis.mkv", "libvorbis"},
                                                         {"opus.ogg", "libopus -ar 48000"},
                                                         {"opus.webm", "libopus -ar 48000"},
                                                         {"opus.mkv", "libopus -ar 48000"},
                                                         {"mp2.ts", "mp2", 481},
                                                         {"aac.ts", "aac", 1024},
                                                         {"a.ac3", "ac3", 256},
                                                         {"a.wma", "wmav2", -2048}});

class SongsAtRate : public SoundFiles, public testing::WithParamInterface<int> {};

TEST_P(SongsAtRate, ReachTheFilmAndTheListenerWholeInEveryFormat) {
  std::string outputs;
  for (const SongFormat& format : song_formats)
    outputs += std::format("-c:a {} -b:a 192k -aac_coder fast {} ", format.codec, format.name);
  folder.ffmpeg(drum_song(6, GetParam()) + outputs);
  for (const auto& [name, codec, delay] : song_formats) {
    const double delay_s = static_cast<double>(delay) / GetParam();
    expect_in_both_readers(name, {{0.1, 5.8, 0.1 + delay_s}});
    // After a seek the sound is placed by a timestamp, which Matroska and ASF round to 1 ms.
    EXPECT_TRUE(holds(through_film(name, 1, 4.5), {4.6, 5.4, 0.1 + delay_s, 0.001})) << name;
  }
}

INSTANTIATE_TEST_SUITE_P(Common, SongsAtRate, testing::Values(44'100, 48'000));

TEST_F(SoundFiles, ADanceToATrimmedOggHasItsSound) {
  folder.ffmpeg(drum_song(6, 44'100) + "-c:a libvorbis song.ogg");
  const Exit exit = baolero({"dance", "song.ogg", "--start", "1", "--end", "4", "--size", "64x64",
                             "--fps", "1", "-o", "a.mp4"});
  ASSERT_EQ(exit.status, 0) << exit.err;
  EXPECT_TRUE(holds(film_sound(folder / "a.mp4", 3), {1.05, 3.95, 0.05}));
}

TEST_F(SoundFiles, AChainedOggPlaysEachLinkInTurn) {
  folder.ffmpeg(drum_song(2, 44'100) +
                "-c:a libvorbis a.ogg -c:a libvorbis -ar 48000 rate.ogg -c:a libvorbis "
                "-af pan=mono|c0=c0 mono.ogg -ar 48000 b.opus -c:a flac c.oga");
  const std::string name = "all,,:1.ogg";
  join(name, {"a.ogg", "a.ogg", "rate.ogg", "mono.ogg", "b.opus", "c.oga"});
  for (const double start_s : {0, 2, 4, 6, 8, 10})
    expect_in_both_readers(name, {{0.01, 1.99, start_s + 0.01}});
  EXPECT_TRUE(holds(film_sound(folder / name, 1, 8.5), {0.6, 1.4, 0.1}));
  EXPECT_NEAR(must(MonoReader::open(folder / name, film_rate)).stated_duration_s(), 12, 0.02);
}

TEST_F(SoundFiles, JoinedStreamsOfSoundPlayEachPartInTurn) {
  // At 48 kHz, 1.92 s is a whole count of frames in both codecs.
  folder.ffmpeg(drum_song(1.92) +
                "-c:a ac3 a.ts -c:a ac3 -output_ts_offset 5000 later.ts -c:a mp2 -ar 44100 "
                "-mpegts_start_pid 999 other.ts a.aac -ar 32000 slower.aac");
  join("all.ts", {"a.ts", "a.ts", "later.ts", "other.ts"});
  const double delay_s = 256. / film_rate;
  expect_in_both_readers("all.ts", {{0.05, 1.85, 0.05 + delay_s},
                                    {0.05, 1.85, 0.05 + delay_s + 1.92},
                                    {0.05, 1.85, 0.05 + delay_s + 2 * 1.92},
                                    {0.05, 1.85, 0.05 + 481. / 44'100 + 3 * 1.92}});
  join("all.aac", {"a.aac", "slower.aac"});
  expect_in_both_readers("all.aac", {{0.05, 1.85, 1.97 + 1024. / film_rate + 1024. / 32'000}});
}

/// The times at which the picture turns from black to white.
std::vector<double> flash_times_s(const std::filesystem::path& path) {
  VideoReader video = must(VideoReader::open(path));
  std::vector<double> times_s;
  bool was_white = false;
  do {
    const bool white = must(video.picture({8, 8})).at(4, 4).g > 128;
    if (!std::exchange(was_white, white) && white) times_s.push_back(video.time_s());
  } while (video.next());
  EXPECT_EQ(video.damage(), std::nullopt);
  return times_s;
}

/// Two seconds of video, which turns white after one.
const char* const flash_video =
    R"(-f lavfi -i color=black:s=64x64:r=25:d=2,drawbox=c=white:t=fill:enable=gte(t\,1) )";

TEST_F(SoundFiles, JoinedVideosKeepTheirSoundInSync) {
  folder.ffmpeg(flash_video + drum_song(2) +
                "-c:v libx264 -c:a aac a.ts -c:v libx264 -c:a aac -output_ts_offset 900 later.ts "
                "-c:v libx264 -an mute.ts -c:v mpeg2video -c:a mp2 -s 96x32 -ar 44100 other.ts "
                "-c:v mpeg2video -c:a mp2 a.mpg");
  folder.ffmpeg(flash_video + drum_song(3) + "-c:v libx264 -c:a aac longer.ts");
  join("all.ts", {"mute.ts", "a.ts", "longer.ts", "a.ts", "later.ts", "other.ts"});
  const auto near_s = [](double time_s) { return testing::DoubleNear(time_s, 0.2); };
  const std::vector<double> flashes_s = flash_times_s(folder / "all.ts");
  ASSERT_THAT(flashes_s,
              ElementsAre(near_s(1), near_s(3), near_s(5), near_s(8), near_s(10), near_s(12.1)));
  std::vector<SoundPassage> passages;
  for (const double flash_s : std::span(flashes_s).subspan(1))
    passages.push_back({0.05, 1.95, flash_s - 0.95, 0.001});
  expect_in_both_readers("all.ts", passages);
  const VideoInfo info = must(VideoReader::open(folder / "all.ts", 9)).info();
  EXPECT_TRUE(info.has_sound);
  EXPECT_NEAR(info.duration_s, 13.1, 0.2);

  join("all.mpg", {"a.mpg", "a.mpg"});
  const std::vector<double> twice_s = flash_times_s(folder / "all.mpg");
  ASSERT_THAT(twice_s, ElementsAre(near_s(1), near_s(3)));
  expect_in_both_readers("all.mpg", {{0.05, 1.9, twice_s[1] - 0.95, 0.001}});
}

TEST_F(SoundFiles, LateSoundAndGapsKeepTheirPlaceInAVideo) {
  // The sound starts at 0.5 s, loses one frame at 2 s, and has nothing from 3 s to 4.5 s.
  folder.ffmpeg(drum_song(6) + "whole.m4a");
  for (const char* name : {"a.mkv", "a.mp4", "a.ts"}) {
    folder.ffmpeg(std::format(
        R"(-f lavfi -i color=s=64x64:r=5:d=6 -i whole.m4a -c:v libx264 -c:a copy -bsf:a )"
        R"(noise=drop=lt(pts*tb\,0.5)+eq(n\,95)+between(pts*tb\,3\,4.5) -pes_payload_size 0 {})",
        name));
    expect_in_both_readers(
        name, {{0.6, 1.9, 0.6, 0.001}, {2.1, 2.9, 2.1, 0.001}, {4.6, 5.9, 4.6, 0.001}});
    const Waveform sound = film_sound(folder / name, 6);
    EXPECT_EQ(sound[film_samples(0.4)], 0) << name;
    EXPECT_EQ(sound[film_samples(4)], 0) << name;
    EXPECT_TRUE(holds(film_sound(folder / name, 2, 4), {4.6, 5.9, 0.6, 0.001})) << name;
  }
}

TEST_F(SoundFiles, JitteryTimestampsMakeNoHoles) {
  folder.ffmpeg("-f lavfi -i color=s=64x64:r=5:d=6 " + drum_song(6) +
                R"(-c:a libopus -frame_duration 60 -bsf:a setts=ts=TS+0.025/TB*sin(N*2) a.mkv)");
  expect_in_both_readers("a.mkv", {{0.1, 5.9, 0.1, 0.001}});
}

TEST_F(SoundFiles, SoundThatDriftsFromThePicturesIsStretched) {
  // The timestamps run 0.2% fast, so the tone's end at 18 s belongs at 18.036 s.
  folder.ffmpeg(R"(-f lavfi -i color=s=64x64:r=1:d=19 -f lavfi -i aevalsrc=lt(t\,18)/2:d=19 )"
                "-c:a pcm_s16le -bsf:a setts=ts=TS*1.002 a.mkv");
  const Waveform sound = film_sound(folder / "a.mkv", 19);
  const auto quiet = std::ranges::find_if(sound, [](float sample) { return sample < 0.25f; });
  EXPECT_NEAR(quiet - sound.begin(), film_samples(18.036), film_samples(0.012));
}

TEST_F(SoundFiles, MonoAndSurroundKeepTheirLevel) {
  folder.ffmpeg(drum_song(1) +
                "-af pan=mono|c0=c0 mono.wav -af pan=5.1|FL=c0|FR=c0 front.flac "
                "-af pan=7.1|FL=c0|FR=c0 seven.wav");
  for (const char* name : {"mono.wav", "front.flac", "seven.wav"}) {
    Waveform left(film_rate);
    Waveform right(film_rate);
    must(SoundReader::open(folder / name)).read(left, right);
    EXPECT_TRUE(holds(left, {0.01, 0.99, 0.01})) << name;
    EXPECT_EQ(left, right) << name;
  }
}

TEST_F(SoundFiles, LoudSurroundDoesNotClip) {
  for (const char* layout : {"5.1", "7.1", "hexadecagonal"}) {
    folder.ffmpeg(
        std::format("-f lavfi -i aevalsrc=0.95*sin(2*PI*400*t):c={}:s=44100:d=1 a.wav", layout));
    const Waveform sound = through_film("a.wav", 1, 0);
    EXPECT_LT(std::ranges::max(sound), 1) << layout;
    // A sine that is turned down, and not cut off, keeps its ratio of peak to RMS.
    const auto middle = std::span(sound).subspan(film_rate / 4, film_rate / 2);
    double power = 0;
    for (const float sample : middle) power += sample * sample;
    const double rms = std::sqrt(power / static_cast<double>(middle.size()));
    EXPECT_GT(rms, 0.5) << layout;
    EXPECT_NEAR(std::ranges::max(middle) / rms, std::numbers::sqrt2, 0.05) << layout;
  }
}

TEST_F(SoundFiles, ASongOverTheLimitIsRefusedAsItIsOpened) {
  constexpr std::size_t frames = std::size_t{6 * 3600 + 60} * 1000;
  write_file(folder / "long.wav", wav_head(frames, 1, 1000));
  std::filesystem::resize_file(folder / "long.wav", 44 + 2 * frames);
  folder.ffmpeg("-f lavfi -i anullsrc=r=1000:cl=mono:n=16384:d=21660 -frame_size 16384 long.flac");
  folder.ffmpeg(
      "-i long.flac -c copy long.mka -c copy long.oga -c copy long.mp4 -c copy -t 11000 "
      "half.oga");
  join("chain.oga", {"half.oga", "half.oga"});
  for (const char* name :
       {"long.wav", "long.flac", "long.mka", "long.oga", "long.mp4", "chain.oga"})
    EXPECT_THAT(error_of(MonoReader::open(folder / name, film_rate)), HasSubstr("limit of 6 hours"))
        << name;
  ASSERT_EQ(baolero({"demo", "--end", "0.2", "-o", "a.bvh"}).status, 0);
  expect_refusal({"beats", "long.wav"}, 1, "long.wav is over the limit of 6 hours");
  expect_refusal({"dance", "long.wav", "-o", "b.bvh"}, 1, "limit of 6 hours");
  expect_refusal({"play", "a.bvh", "--audio", "long.wav", "-o", "b.mp4"}, 1, "limit of 6 hours");

  // The limit is on what a file holds, and not on what it claims.
  folder.ffmpeg(drum_song(1) + "-output_ts_offset 30000 late.mka");
  write_file(folder / "cut.flac", read_file(folder / "long.flac").substr(0, 12'000));
  for (const char* name : {"half.oga", "late.mka", "cut.flac"})
    EXPECT_EQ(error_of(MonoReader::open(folder / name, film_rate)), "") << name;
}

}  // namespace
}  // namespace baolero::test
