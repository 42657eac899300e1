#include "sources/live/stream.hpp"

#include <algorithm>
#include <map>

#include "packets.hpp"
#include "support/check.hpp"
#include "support/measures.hpp"

namespace baolero::test {
namespace {

constexpr float pop_jolt = 300;

const Performance& streamed_dance() {
  static const Performance dance = busy_dance();
  return dance;
}

std::vector<std::string> to_packets(const Performance& performance, std::uint8_t session = 1) {
  StreamWriter writer(session);
  std::vector<std::string> packets;
  packets.reserve(performance.frames.size());
  for (const PerformanceFrame& frame : performance.frames)
    packets.push_back(writer.packet(frame, 100 + packets.size() / 30.));
  return packets;
}

const std::vector<std::string>& dance_packets() {
  static const auto packets = to_packets(streamed_dance());
  return packets;
}

/// What a viewer sees of packets that arrive at these times, from when its buffer has filled.
Performance watch_stream(const std::multimap<double, std::string>& arrivals) {
  StreamReader reader;
  Performance seen;
  int t = 0;
  for (const auto& [time_s, packet] : arrivals) {
    for (; t / 30. < time_s; ++t) {
      const auto frame = reader.at(t / 30.);
      if (t < 10) continue;
      EXPECT_TRUE(frame) << t;
      seen.frames.push_back(frame.value_or(PerformanceFrame{}));
    }
    reader.take(packet, time_s);
  }
  return seen;
}

/// A frame, as a reader with no delay has it the moment that it comes.
PerformanceFrame show_at_once(StreamReader& reader, const std::string& packet, double now_s) {
  EXPECT_EQ(reader.take(packet, now_s), PacketStatus::taken) << now_s;
  return StreamReader(reader).at(now_s).value_or(PerformanceFrame{});
}

void expect_streamed(const PerformanceFrame& found, const PerformanceFrame& sent) {
  for (const Bone bone : all_bones)
    ASSERT_LT(degrees_between(found.pose.rotations[bone], sent.pose.rotations[bone]), 0.5f);
  for (const Face face : all_faces) ASSERT_NEAR(found.face[face], sent.face[face], 0.008f);
  EXPECT_TRUE(near(found.pose.travel, sent.pose.travel, 0.002f));
  EXPECT_TRUE(near(found.hand_gap, sent.hand_gap, 0.002f));
  EXPECT_TRUE(near({found.gaze, found.face_driven}, {sent.gaze, sent.face_driven}, 0.014f));
  EXPECT_TRUE(near({found.hands_meet, found.accent, 0}, {sent.hands_meet, sent.accent, 0}, 0.012f));
  EXPECT_EQ(found.planted, sent.planted);
}

TEST(Stream, CarriesAllOfAFrameWhicheverThreeBeforeItAreLost) {
  for (const std::size_t stride : {1, 3, 4}) {
    StreamReader reader(0);
    for (std::size_t t = 0; t < dance_packets().size(); t += stride)
      expect_streamed(show_at_once(reader, dance_packets()[t], t / 30.),
                      streamed_dance().frames[t]);
  }
}

TEST(Stream, CarriesAnyRotationAndSurvivesWhatIsNotFinite) {
  std::mt19937 random(1);  // NOLINT(bugprone-random-generator-seed)
  const auto any = [&] { return random() % 2001 / 250.f - 4; };
  StreamWriter writer;
  StreamReader reader(0);
  for (int t = 0; t < 30; ++t) {
    PerformanceFrame frame{.pose = {Vec3{any(), any(), any()} * 50.f}};
    for (Quat& turn : frame.pose.rotations.values)
      turn = from_rotation_vector({any(), any(), any()});
    expect_streamed(show_at_once(reader, writer.packet(frame, t / 30.), t / 30.), frame);
  }
  PerformanceFrame broken{.pose = {Vec3(NAN)}, .accent = INFINITY};
  broken.pose.rotations[Bone::head].x = NAN;
  expect_streamed(show_at_once(reader, writer.packet(broken, 1), 1.0001), {});
}

TEST(Stream, ABusyBodyTakesUnderFourKilobytesASecond) {
  const Performance dance = busy_dance(0);
  double bytes = 0;
  for (const std::string& packet : to_packets(dance)) bytes += packet.size() + 28;
  EXPECT_LT(bytes / dance.duration_s(), 4000);
}

TEST(Stream, LossJitterAndDuplicatesMakeNoPops) {
  std::mt19937 random(2);  // NOLINT(bugprone-random-generator-seed)
  std::multimap<double, std::string> arrivals;
  for (std::size_t t = 0; t < dance_packets().size(); ++t) {
    const auto luck = random() % 10;
    for (int copies = luck == 0 ? 0 : 1 + (luck == 1); copies > 0; --copies)
      arrivals.emplace(t / 30. + random() % 60 / 1000., dance_packets()[t]);
  }
  const Performance seen = watch_stream(arrivals);
  EXPECT_LT(worst_jolt(human_proportions(), seen), pop_jolt);
  EXPECT_GT(worst_jolt(human_proportions(), seen), 100);
}

TEST(Stream, AnOutageOrARestartMakesNoPop) {
  const auto restarted = to_packets(trim(streamed_dance(), 7, 9), 2);
  std::multimap<double, std::string> arrivals;
  for (std::size_t t = 0; t < 150 + restarted.size(); ++t)
    if (t < 62 || t > 68)
      arrivals.emplace(t / 30., t < 150 ? dance_packets()[t] : restarted[t - 150]);
  const Performance seen = watch_stream(arrivals);
  EXPECT_LT(worst_jolt(human_proportions(), seen), pop_jolt);
  const double shown_s = 7 + (restarted.size() - 2) / 30. - stream_delay_s;
  EXPECT_TRUE(
      near(seen.frames.back().pose.travel, sample(streamed_dance(), shown_s).pose.travel, 0.02f));
}

TEST(Stream, ALateJoinerWaitsForAKeyAndSilenceEndsIt) {
  StreamReader reader(0);
  for (int t = 33; t < 40; ++t)
    EXPECT_EQ(reader.take(dance_packets()[t], t / 30.), PacketStatus::stale);
  EXPECT_FALSE(reader.at(39 / 30.));
  for (const int t : {40, 42, 41})
    expect_streamed(show_at_once(reader, dance_packets()[t], t / 30.), streamed_dance().frames[t]);
  EXPECT_EQ(reader.take(dance_packets()[42], 1.4), PacketStatus::stale);
  EXPECT_EQ(reader.take(StreamWriter(2).packet({}, 0), 1.4), PacketStatus::stale);
  EXPECT_TRUE(reader.at(1.8));
  EXPECT_FALSE(reader.at(1.9));
}

TEST(Stream, TheDelayStaysWithADriftingClockOrAFastSender) {
  for (const auto& [rate, fps] : {std::pair(0.99, 30), {1.01, 30}, {1., 300}}) {
    StreamWriter writer(1);
    StreamReader reader;
    float shown_s = 0;
    for (int t = 0; t <= 750; ++t) {
      const float time_s = static_cast<float>(t) / fps;
      reader.take(writer.packet({.pose = {x_axis * time_s}}, time_s), time_s * rate);
      if (t % 10 == 0)
        shown_s = reader.at(time_s * rate).value_or(PerformanceFrame{}).pose.travel.x;
    }
    EXPECT_NEAR(750. / fps - shown_s, stream_delay_s, 0.04) << rate;
  }
}

TEST(Stream, RefusesBadPackets) {
  const std::string key = dance_packets()[0];
  // It inflates to 4,000 zeros.
  const std::string bomb = from_hex("421301000000edc13101000000c2a0f54f6d0c1fa000000080b701");
  StreamReader reader;
  for (const std::string& bad : {std::string(), key.substr(0, 5), key.substr(0, key.size() - 1),
                                 key + '\0', "B!" + key.substr(2), bomb})
    EXPECT_EQ(reader.take(bad, 0), PacketStatus::malformed);
  EXPECT_EQ(reader.take(key + std::string(max_stream_packet_bytes, '\0'), 0),
            PacketStatus::oversized);
  EXPECT_FALSE(reader.at(0));
}

TEST(Stream, VersionOneStays) {
  const auto frame_at = [](int t) {
    PerformanceFrame frame{.pose = {Vec3(t, -2, 300) / 512.f},
                           .planted = {{true, false}},
                           .gaze = {0.5f, -0.25f},
                           .face_driven = 1,
                           .hands_meet = 0.75f,
                           .hand_gap = {0.125f, 0, -0.25f},
                           .accent = 0.5f};
    for (int i = 0; i < 55; ++i)
      frame.pose.rotations.values[i] = from_rotation_vector(Vec3(i % 4 * t, i % 3, -i) / 100.f);
    for (int i = 0; i < 20; ++i) frame.face.values[i] = (i + t) / 64.f;
    return frame;
  };
  const std::string key = from_hex(
      "4211070ad0075e153e29c15fbcbe4ff85562af94fe7841de23b8aafb52810d4fa833f451618212e4c58b9b00"
      "5f457817ca7dbca06d047651d6870a5478429aa08f129ca00453dec74d40421146b47f1f2f081b0184fa9794"
      "80f7f508ba547f1b8ac016148156deaf4d000b85e08af6e9e309541b0115ea535002d2c7238852fd6728024f"
      "50044e795f360126148225da8f5e05fc67690708f001810712182860d46268ee118a244c5405ebc29069dbc1"
      "75");
  const std::string delta = from_hex(
      "4210070d280a86a6c689a1a97162686a9c4043e3189a1a27d0d03886a6160a69c478020d3d1e0e6968a19046"
      "8c27d0d0e3e19086160a69043a78da1f1082a1821d2275c1edc703");
  StreamReader reader(0);
  expect_streamed(show_at_once(reader, key, 0), frame_at(10));
  expect_streamed(show_at_once(reader, delta, 0.1), frame_at(13));
  expect_streamed(show_at_once(reader, from_hex("42120710800c6360800200"), 0.2), frame_at(13));
  StreamWriter writer(7);
  std::vector<std::string> packets(14);
  for (int t = 0; t < 14; ++t) packets[t] = writer.packet(frame_at(t), t / 30.);
  EXPECT_EQ(packets[10], key);
  EXPECT_EQ(packets[13], delta);
}

}  // namespace
}  // namespace baolero::test
