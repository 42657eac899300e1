#include <ranges>

#include "baolero/live/vmc.hpp"
#include "live/packets.hpp"
#include "sources/live/stream.hpp"
#include "targets.hpp"

namespace baolero::fuzz {
namespace {

/// Several datagrams make one input, with this between them.
constexpr std::string_view packet_gap = "\xff--\xff";

/// Each has memory of its own, so that the sanitizer sees a read past its end.
std::vector<std::vector<char>> split_packets(std::string_view bytes) {
  std::vector<std::vector<char>> packets;
  for (const auto packet : std::views::split(bytes, packet_gap))
    packets.emplace_back(packet.begin(), packet.end());
  return packets;
}

std::string join_packets(const std::vector<std::string>& packets) {
  std::string bytes = packets.at(0);
  for (const std::string& packet : std::span(packets).subspan(1))
    bytes.append(packet_gap).append(packet);
  return bytes;
}

bool run_vmc(std::string_view bytes) {
  static const auto raw_bones = std::make_shared<const RawBones>(*doll(), false);
  VmcReader reader(raw_bones);
  bool any = false;
  for (const std::vector<char>& packet : split_packets(bytes)) {
    const bool taken = reader.take(std::string_view(packet)) == PacketStatus::taken;
    const auto state = reader.newest();
    require(taken || !state, "a packet that is dropped changes nothing");
    if (state) require_finite(state->frame);
    any |= taken;
  }
  return any;
}

Seeds vmc_seeds() {
  using namespace test;
  const std::vector<float> turned{0, 1, 0, 0, 0.6f, 0, 0.8f};
  return {join_packets(VmcWriter(doll()).packets(brief_dance().frames[0].pose,
                                                 require_performs(doll()).frames[0], 0)),
          join_packets({vmc_message("Root/Pos", "root", turned),
                        vmc_message("Bone/Pos", "Hips", turned),
                        vmc_message("Bone/Pos", "LeftEye", turned),
                        vmc_message("Bone/Pos", "LeftThumbIntermediate", turned)}),
          osc_bundle({osc_bundle({vmc_message("Blend/Val", "Joy", {1})}),
                      vmc_message("Blend/Val", "own", {0.5f}), vmc_apply()})};
}

bool run_landmarks(std::string_view bytes) {
  MarkReader reader;
  const bool taken = reader.take(bytes, 0) == PacketStatus::taken;
  const auto packet = reader.newest();
  require(packet.has_value() == taken, "only a packet that is taken is given");
  if (!packet || !packet->marks) return taken;
  for (const auto& [pixel, world, visibility] : packet->marks->values)
    require(std::isfinite(pixel.x + pixel.y + glm::length(world) + visibility),
            "every landmark is finite");
  return true;
}

Seeds landmarks_seeds() {
  Seeds seeds{released_file("landmarks.packet"), released_file("landmarks.json")};
  for (const char* key : {"world", "landmarks"}) {
    nlohmann::json half = nlohmann::json::parse(seeds[1]);
    half.erase(key);
    seeds.push_back(half.dump());
  }
  return seeds;
}

bool run_stream(std::string_view bytes) {
  StreamReader reader;
  bool any = false;
  double now_s = 0;
  for (const std::vector<char>& packet : split_packets(bytes)) {
    any |= reader.take(std::string_view(packet), now_s += 1. / 30) == PacketStatus::taken;
    if (const auto frame = reader.at(now_s)) require_finite(*frame);
  }
  if (const auto coasting = reader.at(now_s + 0.3)) require_finite(*coasting);
  return any;
}

/// Ten key frames come first, then deltas. The still frames of the second seed are deflated.
Seeds stream_seeds() {
  const Performance dance = test::busy_dance();
  Seeds seeds;
  for (const int pace : {1, 0}) {
    StreamWriter writer(1);
    std::vector<std::string> packets(15);
    for (int t = 0; std::string& packet : packets) {
      packet = writer.packet(dance.frames[std::size_t{1} * pace * t], t / 30.);
      ++t;
    }
    seeds.push_back(join_packets({packets.begin() + 8, packets.end()}));
  }
  return seeds;
}

}  // namespace

std::vector<Target> packet_targets() {
  return {{"vmc", run_vmc, vmc_seeds},
          {"landmarks", run_landmarks, landmarks_seeds},
          {"stream", run_stream, stream_seeds}};
}

}  // namespace baolero::fuzz
