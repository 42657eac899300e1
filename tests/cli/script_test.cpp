#include "baolero/dance/routine.hpp"
#include "baolero/media/background.hpp"
#include "support/command.hpp"
#include "support/figure.hpp"

namespace baolero::test {
namespace {

using RunCommand = Command;

TEST_F(RunCommand, EveryExamplePlaysToItsEnd) {
  int examples = 0;
  for (const auto& entry : std::filesystem::directory_iterator(SOURCE_DIR "/examples")) {
    if (entry.path().extension() != ".lua") continue;
    const Exit exit =
        baolero({"run", entry.path(), "--size", "160x90", "--sheet", "3", "-o", "a.png"});
    EXPECT_EQ(exit.status, 0) << exit.err;
    EXPECT_THAT(exit.err, Not(HasSubstr("warning")));
    ++examples;
  }
  EXPECT_GE(examples, 3);
}

TEST_F(RunCommand, AVideoHasTheSoundAndAStoryAndACaptureAreSources) {
  film_figure(folder / "clip.mp4", trim(demo_routine(30), 0, 0.5), {320, 240}, tripod({320, 240}));
  write_file(folder / "a.lua", R"(
    local bun, song = actor("bun"), sound("demo")
    wait(bun:play(capture("clip.mp4")))
    local before = now()
    story("he bows", {cast = bun})
    print(before > 0.3, now() > before + 2))");
  const Exit exit = baolero({"run", "a.lua", "--size", "160x90", "--fps", "2"});
  ASSERT_EQ(exit.status, 0) << exit.err;
  EXPECT_EQ(exit.out, "true\ttrue\n");
  EXPECT_THAT(folder.ffprobe("a.mp4"), testing::AllOf(HasSubstr("h264"), HasSubstr("aac")));
}

TEST_F(RunCommand, AFigureIsDrawnBeforeOrBehindA3DActorByItsOrder) {
  const auto middle = [&](const std::string& cast) {
    write_file(folder / "a.lua",
               "stage:background('#0000ff') camera.position = {0, 0.5, 1.2} "
               "camera.target = {0, 0.5, 0} " +
                   cast);
    EXPECT_EQ(baolero({"run", "a.lua", "--size", "64x64", "-o", "a.png"}).status, 0);
    return must(must(Background::open(folder / "a.png", {64, 64})).at(0)).at(32, 32);
  };
  const Pixel black{0, 0, 0, 255};
  const std::string both =
      "actor('bun') local mei = actor('mei', {tint = '#000', x = 0.05, y = -0.4}) ";
  EXPECT_EQ(middle(""), (Pixel{0, 0, 255, 255}));
  EXPECT_EQ(middle(both + "mei.z = 0.6"), black);
  EXPECT_NE(middle(both + "mei.z = -0.6"), black);
  EXPECT_EQ(middle(both + "mei.z = -0.6 mei.order = 1"), black);
  EXPECT_NE(middle(both + "mei.z = 0.6 mei.order = -1"), black);
}

TEST_F(RunCommand, PlaysAlikeInEveryProcessAndFromAnyFolder) {
  const std::string source = R"(
    local function order(keys)
      local set, seen = {}, {}
      for i, key in ipairs(keys) do set[key] = i end
      for _, i in pairs(set) do seen[#seen + 1] = i end
      print(table.concat(seen, " "), select(2, next(set)))
    end
    local function many(make)
      local list = {}
      for i = 1, 20 do list[i] = make(i) end
      return list
    end
    order(many(function(i) return "key" .. i end))
    order(many(function() return prop("key") end))
    order(many(function(i) return function() return i end end))
    order(many(function() return coroutine.create(print) end))
    order{math.sin, math.cos, type, next, pcall, utf8.char, (ipairs{}), (utf8.codes""), "a", "b"}
    print({}, print, ("%p %p"):format({}, "text"), math.random(1000))

    -- Whether a new key takes a removed one's place decides the length of a table with holes.
    for i = 1, 40 do
      local old, new = i % 2 == 0 and {} or "old" .. i, i % 2 == 0 and {} or "new" .. i
      local t = {1, 2, 3, 4, [old] = 1, a = 2, b = 3, c = 4}
      t[2], t[3], t[old] = nil
      t[new] = 1
      print(#t)
    end

    -- Enough garbage that addresses are used again.
    local weak, kept, sum = setmetatable({}, {__mode = "v"}), {}, 0
    for i = 1, 8e5 do
      weak[i % 5000] = {}
      if not weak[(i + 1) % 5000] then sum = sum + i end
      if i % 4e4 == 0 then kept[#kept + 1] = {} end
    end
    print(sum)
    order(kept))";
  std::filesystem::create_directory(folder / "in a folder");
  std::vector<std::string> outputs;
  for (const char* name : {"a.lua", "a.lua", "in a folder/with a longer name.lua"}) {
    write_file(folder / name, source);
    const Exit exit = baolero({"run", name, "--size", "64x64", "-o", "a.png"});
    ASSERT_EQ(exit.status, 0) << exit.err;
    outputs.push_back(exit.out);
  }
  EXPECT_EQ(std::ranges::count(outputs[0], '\n'), 48);
  EXPECT_THAT(outputs, testing::Each(outputs[0]));
}

TEST_F(RunCommand, AFailureWritesNothing) {
  write_file(folder / "a.lua", "wait(1)\nactor('buun')");
  expect_refusal({"run", "a.lua"}, 1, "a.lua, line 2: ");
  expect_refusal({"run", "b.lua"}, 1, "b.lua");
  expect_refusal({"run", "a.lua", "-o", "a.xml"}, 2, "a.xml");
  folder.ffmpeg("-f lavfi -i color=red:16x16 -frames:v 1 back.png");
  write_file(folder / "a.lua", "stage:background('back.png')");
  expect_refusal({"run", "a.lua", "-o", "back.png"}, 1, "it is the input");
}

}  // namespace
}  // namespace baolero::test
