#include "baolero/formats/motion.hpp"
#include "baolero/rig/humanoid.hpp"
#include "support/scripts.hpp"

namespace baolero::test {
namespace {

class ScriptScene : public Scripted {
 protected:
  /// Two seconds in which a T-pose glides a leg's length forward.
  void write_glide() const {
    Performance glide{.frames = std::vector<PerformanceFrame>(61), .clean = true};
    for (int t = 0; t <= 60; ++t) glide.frames[t].pose.travel = Vec3(0, 0.3f, t / 60.f);
    write_file(folder / "scene/glide.json", encode_json(glide));
  }
};

TEST_F(ScriptScene, TasksWaitAndTweensKeepToTheClock) {
  expect_passes(R"(
    local key, order = prop("key"), {}
    spawn(function() wait(0.5) order[#order + 1] = "task" end)
    local slide = tween(key, {x = 2, turn = 90}, 1, "linear")
    for _ = 1, 10 do wait(0.05) end
    near(now(), 0.5) near(key.x, 1) near(key.turn, 45)
    key.turn = 10
    wait(slide)
    order[#order + 1] = "main"
    near(now(), 1) near(key.position, {2, 0, 0}) near(key.turn, 10)
    assert(table.concat(order, " ") == "task main")
    local forever = spawn(function() while true do key.y = key.y + 1 wait() end end)
    forever:stop()
    local long = tween(key, {position = {9, 9, 9}}, 5)
    key.x = 3
    wait(0.2)
    assert(long.done)
    near(key.position, {3, 1, 0})
    tween(key, {z = 1}, 5)
    key:release()
    wait(0.1))");
}

TEST_F(ScriptScene, FramesShowTheStageAsItChangesAndOnlyTheAskedPartIsKept) {
  const std::string source = R"(
    wait(1) local key = prop("key") wait(1)
    stage:background("#123456") wait(1) key:release() wait(1))";
  const Film whole = must(play(source));
  ASSERT_EQ(whole.frames, 120);
  for (std::size_t t = 0; t < whole.frames; ++t) {
    const SceneFrame scene = whole.scene(t, {});
    EXPECT_EQ(scene.instances.size(), t >= 30 && t < 90 ? 1 : 0);
    EXPECT_EQ(scene.background, t >= 60 ? "#123456" : "");
  }

  options.start_s = 1.5;
  options.end_s = 2.2;
  const Film part = must(play(source + " error('too far')"));
  ASSERT_EQ(part.frames, 21);
  EXPECT_EQ(part.scene(14, {}).background, "");
  EXPECT_EQ(part.scene(15, {}).background, "#123456");
  EXPECT_EQ(part.scene(0, {}).instances.at(0).pose, whole.scene(45, {}).instances.at(0).pose);
}

TEST_F(ScriptScene, AMotionFiresItsEventsAndLeavesTheActorWhereItLed) {
  write_glide();
  expect_passes(R"(
    local boy, times = actor("boy", {turn = 90}), {}
    boy:on("half", function() times[#times + 1] = now() end)
    local cue = boy:play("glide.json", {loop = true, speed = 2, events = {{at = 1, name = "half"}}})
    wait(2.2)
    assert(#times == 2 and not cue.done)
    near(times[1], 0.5, 0.04) near(times[2], 1.5, 0.04)
    local before = boy:bone("hips")[1]
    assert(before > 1, before)
    cue:stop()
    wait(1)
    near(boy:bone("hips")[1], before, 0.15) near(boy.x, before, 0.05))");
}

TEST_F(ScriptScene, AMachineTakesParametersTriggersAndRootMotion) {
  write_glide();
  expect_passes(R"(
    local boy, steps = actor("boy"), 0
    boy:machine{
      parameters = {pace = 0},
      clips = {idle = {file = "wait"}, hop = {file = "jump"},
               glide = {file = "glide.json", rootMotion = true, events = {{at = 1, name = "step"}}}},
      layers = {{states = {{name = "still", clip = "idle"}, {name = "go", clip = "glide"},
                           {name = "hop", clip = "hop"}},
                 transitions = {{from = "still", to = "go", when = {{parameter = "pace", above = 0.5}}},
                                {to = "hop", trigger = "hop"}}}}}
    boy:on("step", function() steps = steps + 1 end)
    wait(tween(boy.parameters, {pace = 1}, 0.4), 3.5)
    assert(boy:state() == "go" and steps == 2 and boy.z > 0.8, boy.z)
    boy:trigger("hop") wait()
    assert(boy:state() == "hop")
    assert(select(2, pcall(boy.go, boy, "stil")):find('Did you mean "still"'))
    wait(boy:play("bow")))");
}

TEST_F(ScriptScene, HandsReachHeadsTurnAndPropsAreCarried) {
  expect_passes(R"(
    local boy, ball = actor("boy", {x = 2}), prop("ball")
    wait()
    local shoulder, resting = boy:bone("rightUpperArm"), boy:bone("rightHand")
    local spot = {shoulder[1] - 0.1, shoulder[2], shoulder[3] + 0.2}
    local reach = boy:reach("rightHand", spot)
    boy:attach(ball, "rightHand")
    wait(0.5)
    near(boy:bone("rightHand"), spot, 0.005) near(ball.position, spot, 0.3)
    wait(reach:release(), 0.1)
    near(boy:bone("rightHand"), resting, 0.08)

    local standing = boy:bone("head")[2]
    reach = boy:reach("leftHand", {2.1, 0.15, 0.3}, {body = true})
    wait(0.5)
    near(boy:bone("leftHand"), reach.target, 0.03)
    assert(boy:bone("head")[2] < 0.8 * standing)
    reach:release(0)
    reach = boy:chain("rightUpperArm", "rightHand", spot, {method = "jacobian"})
    wait(0.5)
    near(boy:bone("rightHand"), spot, 0.005)

    boy:attach(ball, "head", {offset = {0, 0, 1}})
    boy.look_at = {9, 1.2, 4}
    wait(1)
    assert(ball.x > 2.5, ball.x)
    boy:release()
    local dropped = ball.position
    wait(0.1)
    near(ball.position, dropped))");
}

TEST_F(ScriptScene, AFiguresLayersParametersAndOrderReachItsFrame) {
  const Film film = must(play(R"(
    local mei = actor("mei", {order = -1, flip = true, opacity = 0.5})
    local layer, parameter = mei:list("layers")[1].name, mei:list("parameters")[1]
    mei.layers[layer].opacity = 0.25
    mei.parameters[parameter.name] = 100 * parameter.max
    assert(mei.parameters[parameter.name] == 100 * parameter.max)
    wait(mei:play("nod")))"));
  const CutoutFrame shown = film.scene(film.frames - 1, {}).instances.at(0).pose.cutouts.at(0);
  EXPECT_TRUE(shown.flip);
  EXPECT_EQ(shown.order, -1);
  EXPECT_EQ(shown.tint.a, 0.5f);
  EXPECT_EQ(shown.layers[0].colour.a, 0.25f);
}

TEST_F(ScriptScene, ASpeakerIsNamedMovesTheirMouthAndDimsTheOthers) {
  const Film film = must(play(R"(
    actor("boy", {name = "Bao"}):say("ma ma ma ma", {expression = "angry"}, actor("mei")))"));
  float mouth = 0;
  for (std::size_t t = 0; t < film.frames; ++t)
    mouth =
        std::max(mouth, film.models[0].take.at(t)->expression_weights[static_cast<int>(Face::aa)]);
  EXPECT_GT(mouth, 0.3f);
  const SceneFrame middle = film.scene(film.frames / 2, {});
  EXPECT_GT(middle.instances.at(0).pose.expression_weights[static_cast<int>(Face::angry)], 0.9f);
  EXPECT_LT(middle.instances.at(1).pose.cutouts.at(0).tint.r, 0.9f);

  const auto box_of = [&](const std::string& name) {
    const Film said = must(play("actor('boy', {name = '" + name + "'}):say('ma ma ma ma')"));
    Image picture({320, 180});
    must(said.scene(said.frames / 2, {}).overlays.at(0)(picture));
    return picture.pixels;
  };
  EXPECT_FALSE(box_of("Bao") == box_of("Mei"));
}

TEST_F(ScriptScene, ASongCountsItsBarsAndIsDancedTo) {
  expect_passes(R"(
    local bun, song, bars = actor("bun"), sound("demo"), {}
    song:on("bar", function() bars[#bars + 1] = now() end)
    local dancing, highest = dance(song, bun), 0
    near(song.tempo, 120, 2)
    song:wait(3, "bar")
    near(bars[3] - bars[2], 2, 0.07)
    while not dancing.done do highest = math.max(highest, bun:bone("leftHand")[2]) wait() end
    near(now(), song.seconds, 0.1)
    wait(1)
    assert(highest > bun:bone("leftHand")[2] + 0.1))");
}

TEST_F(ScriptScene, EveryCallAndPropertyIsInTheReferenceAndTheAnnotations) {
  must(play(R"(
    local function names_of(object)
      for name in pairs(object) do if not name:find("^_") then print(name) end end
    end
    for _, name in ipairs({"assert", "error", "ipairs", "next", "rawequal", "rawget", "rawlen",
        "rawset", "select", "tonumber", "tostring", "type", "getmetatable", "coroutine", "utf8"}) do
      _G[name] = nil
    end
    names_of(_G))"));
  const std::filesystem::path root = SOURCE_DIR;
  const std::string reference = read_file(root / "docs/reference/lua.md");
  const std::string annotations = read_file(root / "docs/baolero.d.lua");
  const auto own =
      std::to_array<std::string_view>({"pairs", "pcall", "xpcall", "math", "string", "table",
                                       "load", "print", "require", "setmetatable", "arg"});
  std::erase_if(printed, [&](const std::string& name) { return std::ranges::contains(own, name); });
  // Methods are read from their source, as a script cannot list them.
  for (const char* file : {"actors.lua", "motions.lua"}) {
    std::istringstream source(read_file(root / "data/script" / file));
    for (std::string line; std::getline(source, line);)
      if (const std::string_view start = "function methods."; line.starts_with(start))
        printed.push_back(line.substr(start.size(), line.find('(') - start.size()));
  }
  EXPECT_GT(printed.size(), 25);
  for (const std::string& name : printed) {
    EXPECT_THAT(reference, testing::ContainsRegex("[`:]" + name + "[(`:]"));
    EXPECT_THAT(annotations, testing::ContainsRegex("[ :\n]" + name + "(\\(| =)"));
  }
}

}  // namespace
}  // namespace baolero::test
