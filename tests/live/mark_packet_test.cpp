#include "sources/live/mark_packet.hpp"

#include "baolero/platform/socket.hpp"
#include "packets.hpp"
#include "support/check.hpp"
#include "support/measures.hpp"
#include "support/sightings.hpp"

namespace baolero::test {
namespace {

MarkPacket read_marks(const std::string& packet) {
  MarkReader reader;
  EXPECT_EQ(reader.take(packet, 0), PacketStatus::taken);
  const MarkPacket found = reader.newest().value_or(MarkPacket{});
  EXPECT_FALSE(reader.newest());
  return found;
}

Landmarks marks_in(const MarkPacket& packet) {
  EXPECT_TRUE(packet.marks);
  return packet.marks.value_or(Landmarks{});
}

void expect_same_marks(const MarkPacket& found, const MarkPacket& wanted) {
  EXPECT_EQ(found.size, wanted.size);
  for (const Mark mark : all_marks) {
    const Landmark a = marks_in(found)[mark];
    const Landmark b = marks_in(wanted)[mark];
    EXPECT_LT(glm::distance(a.pixel, b.pixel), 0.25f);
    EXPECT_TRUE(near(a.world, b.world, 0.001f));
    EXPECT_NEAR(a.visibility, b.visibility, 0.003f);
  }
}

/// The nose, and then 32 points at the origin.
std::string json_marks(const std::string& nose) {
  std::string list = "[" + nose;
  for (int i = 1; i < 33; ++i) list += ",[0,0,0]";
  return list + "]";
}

TEST(MarkPacket, BothFormsAreReadBack) {
  for (const auto encode : {encode_marks_json, encode_marks_binary}) {
    expect_same_marks(read_marks(encode(numbered_marks(), 7)), numbered_marks());
    const MarkPacket nobody = read_marks(encode({.size = {64, 48}}, {}));
    EXPECT_FALSE(nobody.marks);
    EXPECT_EQ(nobody.size, (Size{64, 48}));
  }
}

TEST(MarkPacket, VersionOneOfTheBinaryFormStays) {
  const std::string stored = from_hex(
      "424c4d0107040302010005d00220fa40f420fa60fac0f460faa0fa40f5a0fae0fac0f5e0fa20fb40f620fb60"
      "fbc0f660fba0fb40f7a0fbe0fbc0f7e0fb20fc40f820fc60fcc0f860fca0fc40f9a0fce0fcc0f9e0fc20fd40"
      "fa20fd60fdc0fa60fda0fd40fba0fde0fdc0fbe0fd20fe40fc20fe60fec0fc60fea0fe40fda0fee0fec0fde0"
      "fe20ff40fe20ff60ffc0fe60ffa0ff40ffa0ffe0ffc0ffe0ff2000400020006000c0006000a0004001a000e0"
      "00c001e0002001400220016001c0026001a0014003a001e001c003e00120024004200240010000caf7600172"
      "0024f88001e4007df8a0015501d6f8c001c70130f9e001390289f90002ab02e3f920021c033cfa40028e0396"
      "fa60020004effa8002720449fba002e404a2fbc0025505fbfbe002c70555fc00033906aefc2003ab0608fd40"
      "031c0761fd60038e07bbfd8003000814fea00372086efec003e408c7fee003550920ff0004c7097aff200439"
      "0ad3ff4004ab0a2d0060041c0b860080048e0be000a004000c3901c004720c9201e004e40cec010005550d45"
      "022005c70d9f024005390ef8020008101820283038404850586068707880878f979fa7afb7bfc7cfd7dfe7ef"
      "f7ff");
  expect_same_marks(read_marks(stored), numbered_marks());
  EXPECT_EQ(encode_marks_binary(numbered_marks(), 0x01020304), stored);
}

TEST(MarkPacket, JsonIsInMediaPipesAxesAsListsOrObjects) {
  for (const std::string nose :
       {"[0.25,-0.5,-0.1,0.75]",
        R"({"x":0.25,"y":-0.5,"z":-0.1,"visibility":0.75,"presence":1})"}) {
    const Landmarks marks =
        marks_in(read_marks(R"( {"size":[200,100],"world":)" + json_marks(nose) +
                            R"(,"landmarks":)" + json_marks("[0.5,0.25,0]") + "}"));
    EXPECT_TRUE(near(marks[Mark::nose].world, {0.25f, 0.5f, 0.1f}));
    EXPECT_EQ(marks[Mark::nose].pixel, Vec2(100, 25));
    EXPECT_EQ(marks[Mark::nose].visibility, 0.75f);
    EXPECT_EQ(marks[Mark::left_hip].visibility, 1);
  }
  EXPECT_FALSE(read_marks(R"({"world":null})").marks);
}

TEST(MarkPacket, MakesUpTheHalfThatIsNotSent) {
  const LandmarkTrack track = sight(standing(0.1f));
  const MarkPacket truth{track.sightings[0].marks, track.size};
  const auto without = [&](const std::string& key) {
    std::string json = encode_marks_json(truth);
    return read_marks(json.insert(json.find(key), "no "));
  };
  const MarkPacket projected = without("landmarks");
  const MarkPacket lifted = without("world");
  const float side_px = projected.size.width;
  for (const Mark mark : all_marks) {
    const Vec3 world = marks_in(truth)[mark].world;
    const Vec2 ray = marks_in(projected)[mark].pixel / side_px - 0.5f;
    EXPECT_TRUE(near(Vec3(ray.x, -ray.y, -1) * (3 - world.z) + 3.f * z_axis, world, 0.001f));
    EXPECT_TRUE(near(marks_in(lifted)[mark].world, world, 0.08f));
  }
}

TEST(MarkPacket, OldOnesAreStaleUntilTheSenderMustHaveRestarted) {
  MarkReader reader;
  const auto take = [&](std::uint32_t seq, double now_s) {
    return reader.take(encode_marks_binary({}, seq), now_s);
  };
  EXPECT_EQ(take(~0U, 5), PacketStatus::taken);
  EXPECT_EQ(take(900, 5.1), PacketStatus::taken);
  EXPECT_TRUE(reader.newest());
  EXPECT_EQ(take(900, 5.1), PacketStatus::stale);
  EXPECT_EQ(take(0, 5.2), PacketStatus::stale);
  EXPECT_EQ(take(1, 5.3), PacketStatus::stale);
  EXPECT_FALSE(reader.newest());
  EXPECT_EQ(take(2, 5.5), PacketStatus::taken);
}

TEST(MarkPacket, RefusesBadOnes) {
  const auto world = [](const std::string& nose) {
    return R"({"world":)" + json_marks(nose) + "}";
  };
  const std::string binary = encode_marks_binary(numbered_marks());
  MarkReader reader;
  for (const std::string& bad : std::vector<std::string>{
           "", "{}", "[]", std::string(30000, '['), R"({"world":[[0,0,0]]})", R"({"world":7})",
           R"({"world":[],"version":2})", R"({"world":[],"seq":"1"})",
           R"({"world":[],"size":[0,9]})", world("[0,0]"), world("[0,0,1e30]"), world("[0,0,null]"),
           world(R"({"x":1})"), binary + "x", binary.substr(0, binary.size() - 1),
           "BLM\2" + binary.substr(4)})
    EXPECT_EQ(reader.take(bad, 0), PacketStatus::malformed) << bad.substr(0, 40);
  EXPECT_EQ(reader.take(world("[0,NaN,0]"), 0), PacketStatus::not_finite);
  EXPECT_EQ(reader.take(std::string(max_datagram_bytes + 1, ' '), 0), PacketStatus::oversized);
  EXPECT_FALSE(reader.newest());
}

}  // namespace
}  // namespace baolero::test
