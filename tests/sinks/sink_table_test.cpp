#include "baolero/sinks/sink_table.hpp"

#include <format>

#include "support/command.hpp"
#include "support/motion_files.hpp"

namespace baolero::test {
namespace {

using SinkTable = Command;

TEST_F(SinkTable, IsWhatTheManualAndTheHelpSay) {
  const std::string manual = read_file(SOURCE_DIR "/docs/formats.md");
  const std::string help = baolero({"story", "--help"}).out;
  const auto yes = [](bool holds) { return holds ? "yes" : ""; };
  for (const SinkType& type : sink_types()) {
    EXPECT_THAT(help, HasSubstr(std::string(type.extension)));
    const bool live = std::ranges::contains(sink_extensions({.live = true}), type.extension);
    EXPECT_THAT(manual,
                HasSubstr(std::format("| `{}` | {} | {} | {} |", type.extension, yes(type.sound),
                                      yes(live), yes(type.can_be_numbered()))));
  }
}

TEST_F(SinkTable, RefusesWhatAnOutputCannotHold) {
  write_file(folder / "walk.bvh", foreign_bvh());
  write_file(folder / "flat.lua", "actor('mei') wait(0.1)");
  write_file(folder / "empty.lua", "wait(0.1)");
  expect_refusal({"play", "walk.bvh", "-o", "a{n}.mp4"}, 2, "cannot be split by performer");
  expect_refusal({"live", "--from", "walk.bvh", "-o", "a{n}.bvh"}, 2, "one performer");
  expect_refusal({"play", "walk.bvh", "--set", "park", "--background", "white"}, 2, "excludes");
  expect_refusal({"play", "walk.bvh", "--set", "moon"}, 1, "no set called \"moon\"");
  expect_refusal({"run", "flat.lua", "-o", "a.glb"}, 1, "2D figure");
  expect_refusal({"live", "--from", "walk.bvh", "--avatar", "mei", "-o", "a.fbx"}, 1, "2D figure");
  for (const char* output : {"a.glb", "a.bvh", "a{n}.json"})
    expect_refusal({"run", "empty.lua", "-o", output}, 1, "nobody is on stage");
}

}  // namespace
}  // namespace baolero::test
