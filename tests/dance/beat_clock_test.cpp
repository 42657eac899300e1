#include "baolero/dance/beat_clock.hpp"

#include <random>
#include <utility>

#include "support/check.hpp"
#include "support/songs.hpp"

namespace baolero::test {
namespace {

/// A microphone that is 120 ms late. It checks that the count never leaps or stalls.
struct Room {
  static constexpr std::size_t block = 480;
  static constexpr double block_s = 0.02, delay_s = 0.12;

  BeatClock clock;
  double now_s = 1000;
  double jitter_s = 0;
  std::minstd_rand random{1};  // NOLINT(bugprone-random-generator-seed): tests must repeat.
  std::optional<Pulse> pulse;

  void tick() {
    now_s += block_s;
    const std::optional<Pulse> before = std::exchange(pulse, clock.at(now_s));
    if (!before || !pulse) return;
    const double bpm = 60 * (pulse->beat - before->beat) / block_s;
    EXPECT_TRUE(bpm > 40 && bpm < 225) << bpm;
  }

  void wait(double duration_s) {
    for (long i = std::lround(duration_s / block_s); i > 0; --i) tick();
  }

  /// Returns the time in the room of the first of all the samples.
  double play(const Samples& samples, double from_s, double to_s) {
    const double start_s = now_s - delay_s - from_s;
    for (long i = std::lround(from_s / block_s); i < std::lround(to_s / block_s); ++i) {
      const double error_s = std::uniform_real_distribution(-jitter_s, jitter_s)(random);
      clock.hear(std::span(samples).subspan(i * block, block), now_s + block_s - delay_s + error_s);
      tick();
    }
    return start_s;
  }

  /// Returns the time of the first.
  double tap(int count, double gap_s) {
    const double first_s = now_s;
    for (int i = 0; i < count; ++i) {
      clock.tap(now_s);
      wait(gap_s);
    }
    return first_s;
  }

  double bpm() const { return pulse ? pulse->bpm : 0; }

  /// How far the pulse is ahead of a steady one, give or take a multiple of `counts`.
  double ahead_s(double start_s, double tempo_bpm, double counts = 1) const {
    if (!pulse) return 1e9;
    return std::remainder(pulse->beat - (now_s - start_s) * tempo_bpm / 60, counts) * 60 /
           tempo_bpm;
  }
};

const Samples& song_at_120() {
  static const Samples samples = played(arranged({"verse", "chorus", "chorus"}, 120));
  return samples;
}

TEST(BeatClock, IsOnTimeThroughDelayJitterAndAGapAndStopsWithTheMusic) {
  Room room{.jitter_s = 0.03};
  room.play(silence_of(1), 0, 1);
  EXPECT_FALSE(room.pulse);
  const double start_s = room.play(song_at_120(), 0, 10);
  EXPECT_NEAR(room.bpm(), 120, 2);
  EXPECT_NEAR(room.ahead_s(start_s, 120), 0, 0.03);
  room.wait(0.74);
  for (int part = 0; part < 6; ++part) {
    room.play(song_at_120(), 10.74 + part * 0.5, 11.24 + part * 0.5);
    EXPECT_NEAR(room.ahead_s(start_s, 120), 0, 0.05) << part;
  }
  room.play(silence_of(2), 0, 2);
  EXPECT_FALSE(room.pulse);
}

TEST(BeatClock, StopsWhenNoSoundComesAndFindsTheBeatAfterwards) {
  Room room;
  room.play(song_at_120(), 0, 6);
  EXPECT_TRUE(room.pulse);
  room.wait(60.26);
  EXPECT_FALSE(room.pulse);
  const double start_s = room.play(song_at_120(), 0, 10);
  EXPECT_NEAR(room.ahead_s(start_s, 120), 0, 0.03);
}

TEST(BeatClock, TapsSetTempoPhaseAndBarWithNoSound) {
  Room room;
  room.tap(2, 0.6);
  room.wait(2);
  EXPECT_FALSE(room.pulse);
  for (const auto& [gap_s, bpm] : {std::pair(0.6, 100.), {0.4, 150}, {0.3, 100}, {1.2, 100}}) {
    const double first_s = room.tap(gap_s < 0.35 ? 15 : 3, gap_s);
    room.wait(6);
    EXPECT_NEAR(room.bpm(), bpm, 0.01);
    EXPECT_NEAR(room.ahead_s(first_s, bpm, 4), 0, 0.005) << gap_s;
  }
  for (const double gap_s : {0.3, 0.9, 0.4, 1.2, 3.}) room.tap(1, gap_s);
  EXPECT_NEAR(room.bpm(), 100, 0.01) << "uneven taps change nothing";
  room.tap(20, 0.04);
  room.wait(1.6);
  EXPECT_FALSE(room.pulse) << "a held key is one tap";
}

TEST(BeatClock, TapsOverruleTheEarUntilALoneTapOrAnotherSong) {
  Room room;
  const auto tap_90 = [&] {
    for (const int ago : {2, 1, 0}) room.clock.tap(room.now_s - ago * 60 / 90.);
  };
  tap_90();
  room.play(song_at_120(), 0, 7);
  EXPECT_NEAR(room.bpm(), 90, 0.01);
  room.clock.tap(room.now_s);
  room.play(song_at_120(), 7, 11);
  EXPECT_NEAR(room.bpm(), 120, 2);
  tap_90();
  room.play(silence_of(3), 0, 3);
  EXPECT_TRUE(room.clock.tapped());
  room.play(song_at_120(), 0, 7);
  EXPECT_NEAR(room.bpm(), 120, 2);
}

TEST(BeatClock, IgnoresTimesThatAreNotNumbersOrGoBack) {
  Room room;
  room.tap(3, 0.5);
  room.clock.tap(std::nan(""));
  room.clock.hear(silence_of(0.1), std::nan(""));
  EXPECT_FALSE(room.clock.at(std::nan("")));
  EXPECT_EQ(room.clock.at(0).value_or(Pulse()).beat, room.pulse.value_or(Pulse{-1}).beat);
  room.wait(1);
  EXPECT_NEAR(room.bpm(), 120, 0.01);
}

}  // namespace
}  // namespace baolero::test
