#include <algorithm>

#include "baolero/live/vmc.hpp"
#include "packets.hpp"
#include "sources/live/stream.hpp"
#include "support/check.hpp"

namespace baolero::test {
namespace {

constexpr int packet_rounds = 1500;

/// Gives each of the originals in turn, most of them changed. `--gtest_shuffle` changes the seed.
class PacketMutator {
 public:
  explicit PacketMutator(std::vector<std::string> originals)
      : originals_(std::move(originals)),
        random_(GTEST_FLAG_GET(shuffle) ? testing::UnitTest::GetInstance()->random_seed() : 0) {}

  std::string next() {
    std::string bytes = originals_[count_++ % originals_.size()];
    for (auto left = random_() % 4; left > 0 && !bytes.empty(); --left) mutate(bytes);
    bytes.shrink_to_fit();  // So that the sanitizer sees a read past its end.
    return bytes;
  }

 private:
  void mutate(std::string& bytes) {
    constexpr auto words = std::to_array<std::uint32_t>(
        {0, 1, 4, ~0U, ~3U, 0x7fffffff, 0x7fc00000, 0x7f800000, 0x447a0000, 0x2c626200});
    constexpr auto texts =
        std::to_array({"1e999", "-1", "99", "1e-99", "null", "[]", "{}", "\"\""});
    const std::size_t at =
        random_() % std::min(bytes.size(), random_() % 3 == 0 ? 24 : bytes.size());
    const std::size_t digit = std::min(bytes.find_first_of("0123456789", at), bytes.size());
    switch (random_() % 8) {
      case 0:
        bytes.resize(at);
        break;
      case 1:
        bytes.erase(at, random_() % 9);
        break;
      case 2:
        bytes.insert(at, bytes.substr(random_() % bytes.size(), 4 * (random_() % 20)));
        break;
      case 3:
        bytes.replace(at / 4 * 4, 4, osc_word(words[random_() % words.size()]));
        break;
      case 4:
        bytes.replace(digit, bytes.find_first_not_of("0123456789.", digit) - digit,
                      texts[random_() % texts.size()]);
        break;
      default:
        bytes[at] ^= static_cast<char>(1 << random_() % 8);
    }
  }

  std::vector<std::string> originals_;
  std::mt19937 random_;
  std::size_t count_ = 0;
};

bool is_fit_to_show(const PerformanceFrame& frame) {
  const auto unit = [](Quat turn) { return std::abs(glm::length(turn) - 1) < 1e-3f; };
  const auto share = [](float weight) { return weight >= 0 && weight < 1.0001f; };
  return std::ranges::all_of(frame.pose.rotations.values, unit) &&
         std::ranges::all_of(frame.face.values, share) && share(frame.accent) &&
         std::isfinite(glm::length(frame.pose.travel + frame.hand_gap + Vec3(frame.gaze, 0)));
}

TEST(MutatedPackets, OfVmcGiveSoundFramesOrChangeNothing) {
  const auto avatar = std::make_shared<Avatar>(
      Avatar{.skeleton = make_skeleton(human_proportions()), .proportions = human_proportions()});
  auto originals = VmcWriter(avatar).packets(demo_routine(1).frames[5].pose, {}, 0);
  originals.push_back(vmc_message("Root/Pos", "root", std::vector(13, 0.5f)));
  originals.push_back(osc_bundle({osc_bundle({vmc_message("Blend/Val", "x", {1})}), vmc_apply()}));
  PacketMutator mutator(originals);
  VmcReader reader;
  int taken = 0;
  for (int round = 0; round < packet_rounds; ++round) {
    const bool took = reader.take(mutator.next()) == PacketStatus::taken;
    const auto state = reader.newest();
    ASSERT_TRUE(!state || (took && is_fit_to_show(state->frame))) << round;
    taken += took;
  }
  EXPECT_GT(taken, packet_rounds / 4);
  EXPECT_LT(taken, packet_rounds);
}

TEST(MutatedPackets, OfLandmarksGiveSoundMarksOrChangeNothing) {
  const std::string json = encode_marks_json(numbered_marks(), 5);
  PacketMutator mutator({json, encode_marks_binary(numbered_marks(), 6), encode_marks_binary({}),
                         encode_marks_binary({numbered_marks().marks}),
                         json.substr(0, json.find("\"world")) + "\"world\":null}"});
  MarkReader reader;
  int taken = 0;
  for (int round = 0; round < packet_rounds; ++round) {
    const bool took = reader.take(mutator.next(), round) == PacketStatus::taken;
    const auto packet = reader.newest();
    ASSERT_EQ(packet.has_value(), took) << round;
    if (!packet) continue;
    ++taken;
    ASSERT_GT(std::min(packet->size.width, packet->size.height), 0) << round;
    for (const auto& [pixel, world, visibility] : packet->marks.value_or(Landmarks{}).values)
      ASSERT_TRUE(std::isfinite(pixel.x + pixel.y) && glm::length(world) < 7 && visibility <= 1)
          << round;
  }
  EXPECT_GT(taken, packet_rounds / 4);
  EXPECT_LT(taken, packet_rounds);
}

TEST(MutatedPackets, OfAStreamGiveSoundFramesOrChangeNothing) {
  const Performance dance = busy_dance();
  StreamWriter writer(1);
  std::vector<std::string> originals(100);
  // The still frames at the end are deflated.
  for (int t = 0; t < 100; ++t)
    originals[t] = writer.packet(dance.frames[std::min(t, 80)], t / 30.);
  PacketMutator mutator(originals);
  StreamReader reader;
  StreamReader spared;
  int taken = 0;
  for (int round = 0; round < packet_rounds; ++round) {
    const double now_s = round / 30.;
    if (const std::string packet = mutator.next();
        reader.take(packet, now_s) == PacketStatus::taken) {
      spared.take(packet, now_s);
      ++taken;
    }
    const auto frame = reader.at(now_s);
    ASSERT_TRUE(frame == spared.at(now_s)) << round;
    ASSERT_TRUE(!frame || is_fit_to_show(*frame)) << round;
  }
  EXPECT_GT(taken, packet_rounds / 20);
  EXPECT_LT(taken, packet_rounds);
}

}  // namespace
}  // namespace baolero::test
