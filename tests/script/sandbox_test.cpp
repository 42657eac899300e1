#include "support/scripts.hpp"

namespace baolero::test {
namespace {

using Sandbox = Scripted;

TEST_F(Sandbox, AnErrorGivesTheFileTheLineAndTheNearestName) {
  for (const auto& [source, wanted] : std::initializer_list<std::pair<const char*, const char*>>{
           {"wiat(1)", "Did you mean \"wait\"?"},
           {"a.positoin = {0, 0, 0}", "Did you mean \"position\"?"},
           {"a:sya('hi')", "Did you mean \"say\"?"},
           {"a:express('hapy')", "Did you mean \"happy\"?"},
           {"a:play('wvae')", "Did you mean \"wave\"?"},
           {"a:play('wave', {lop = true})", "Did you mean \"loop\"?"},
           {"a:bone('leftHnd')", "Did you mean \"leftHand\"?"},
           {"tween(a, {x = 1}, 1, 'bonce')", "Did you mean \"bounce\"?"},
           {"x = math.flor(1)", "Did you mean \"floor\"?"},
           {"require('t')", "Did you mean \"s.lua\"?"},
           {"tween(a, {1, 0, 0})", "must have names"},
           {"string.rep(nil, 2)", "'string.rep'"},
           {"say('\xC4\xE3\xBA\xC3')", "Save it as UTF-8."},
           {"require('s')", "requires itself"},
           {"stage:background('studi')", "Give studio"},
           {"a.x = 0/0", "x must be a number"},
           {"a.play('wave')", "Call it with a colon"},
           {"a.order = 1", "only a 2D actor"},
           {"local t = {} t.a.b = 1", "attempt to index a nil value"},
           {"if then", "near 'then'"},
           {"spawn(function() wait(0.1) error({}) end) wait(1)", "error: a table"},
           {"coroutine.wrap(function() wait(1) end)()", "spawn()"},
           {"a:attach(a, 'head')", "cannot carry itself"},
           {"local t = {} t.layers = t a:machine(t)", "holds itself"},
           {"a:machine{layers = {{}, nmae = 'a'}}", "a list has the key \"nmae\""},
           {"a:machine{layer = {}, clip = 1}", "the machine: clip is not known"},
           {"a:equip(('a'):rep(1 << 20):rep(65))", "64 MiB of text"},
           {"for _ in pairs(nil) do end", "table expected"},
           {"a:release() a:play('wave')", "has been released"},
           {"local r = a:aim(camera) a:release() r.weight = 1", "has been released"},
           {"local e = a.expressions a:release() e.happy = 1", "has been released"}})
    EXPECT_THAT(complaint(std::string("local a = actor('bun')\n\n") + source),
                testing::AllOf(HasSubstr("s.lua, line 3: "), HasSubstr(wanted)));
}

TEST_F(Sandbox, ReadsOnlyItsFolderAndItsArguments) {
  write_file(folder / "other.txt", "outside");
  write_file(folder / "scene/part.lua", "\xEF\xBB\xBFreturn '你好'\r\n");
  write_file(folder / "scene/bad.lua", "\nwiat()");
  std::filesystem::create_symlink(folder / "other.txt", folder / "scene/link.txt");
  const std::string other = (folder / "other.txt").string();
  for (const std::string& call :
       {"read('" + other + "')", std::string("read('../other.txt')"),
        std::string("read('link.txt')"), std::string("motion('../other.txt')"),
        std::string("sound('../other.txt')"), std::string("actor('../other.txt')"),
        std::string("prop('../other.txt')"), std::string("stage:background('../other.txt')"),
        std::string("stage:set('../other.txt')"), std::string("capture('../other.txt')"),
        std::string("say('a', {sound = '../other.txt'})"),
        std::string("actor('bun'):equip('../other.txt')"),
        std::string("actor('bun'):machine{clips = {a = {file = '../other.txt'}}}")})
    EXPECT_THAT(complaint(call), HasSubstr("outside the script's folder")) << call;
  EXPECT_THAT(complaint("require('bad')"), HasSubstr("bad.lua, line 2: "));

  std::filesystem::create_directory(folder / "scene/bun");
  EXPECT_EQ(complaint("actor('bun')"), "");

  options.arguments = {other, "word"};
  expect_passes(
      "assert(read(arg[1]) == 'outside' and arg[2] == 'word' and require('part') == '你好')");
}

TEST_F(Sandbox, HasNoShellAndNoWayBackToOurOwnLua) {
  for (const char* name :
       {"os", "io", "debug", "package", "dofile", "native", "Check", "string.dump"})
    EXPECT_THAT(complaint(std::string("local x = ") + name), HasSubstr("line 1: ")) << name;
  expect_passes(R"(assert(not getmetatable("") and not getmetatable(camera))
                   assert(not load("\27Lua") and not pcall(load("return native")))
                   assert(not pcall(setmetatable, {}, {__gc = print})))");
}

TEST_F(Sandbox, WhatWouldNeverEndIsStoppedAtALimit) {
  options.max_steps = 2e6;
  const char* const endless_close =
      "coroutine.wrap(function() local a <close> = setmetatable({}, {__close = function() "
      "while true do end end}) while true do end end)()";
  for (const char* source :
       {"while true do end", "while true do pcall(function() while true do end end) end",
        "xpcall(function() while true do end end, function() while true do end end)",
        "while true do coroutine.resume(coroutine.create(function() while true do end end)) end",
        "(''):rep(1 << 60)", "table.move({}, 1, 1 << 60, 2)",
        "table.concat(setmetatable({}, {__index = table.concat}), '', 1, math.maxinteger)",
        endless_close, "('a'):rep(200):find('a-a-a-a-a-a-a-a-b')",
        "('a'):rep(200):gsub('(a*)%1a*a*a*a*b', '')"})
    EXPECT_THAT(complaint(source),
                HasSubstr("line 1: the script is over its limit of 2000000 steps"))
        << source;
  options = {.fps = 0.1};
  EXPECT_THAT(complaint("local s = ('a'):rep(1000):rep(300000)"), HasSubstr("256 MiB of memory"));
  EXPECT_THAT(complaint("while true do wait(100) end"), HasSubstr("limit of 3600 seconds"));
  EXPECT_THAT(complaint("while true do prop('key') end"), HasSubstr("limit of 64 actors"));
  EXPECT_THAT(complaint("while true do spawn(wait, 1) end"), HasSubstr("limit of 1000 tasks"));
  EXPECT_THAT(complaint("function f() return 1 + f() end f()"), HasSubstr("stack overflow"));
}

/// Each spends hours inside Lua's C, in a few steps.
constexpr auto endless_in_lua_itself = std::to_array<const char*>({
    "table.concat(setmetatable({}, {__index = rawlen, __len = function() return 1 << 60 "
    "end}))",
    "local s = ('a'):rep(1000):rep(20000) while true do utf8.len(s) end",
    "local s = ('a'):rep(1000):rep(20000) while s <= s do end",
    "local s, t = ('a'):rep(1000):rep(20000), {} for i = 1, 1e5 do t[i] = s end table.sort(t)",
    "load('return a' .. (' or a'):rep(1e6))",
    "string.find(1111111111111111111, ('1*'):rep(60) .. 'x')",
    // The collector needs a pass over a weak table for each link of such a chain.
    "local t, keys = setmetatable({}, {__mode = 'k'}), {} for i = 1, 2e5 do keys[i] = {} end "
    "for i = 2, #keys do local j = math.random(i) keys[i], keys[j] = keys[j], keys[i] end "
    "for i = 2, #keys do t[keys[i - 1]] = keys[i] end first, keys = keys[1], nil "
    "while true do local garbage = ('a'):rep(1000):rep(1000) end",
});

TEST_F(Sandbox, TheLimitOnTimeHoldsInsideLuaItself) {
  options.max_computing_s = 0.3;
  options.max_steps = std::numeric_limits<long>::max();
  for (const char* source : endless_in_lua_itself)
    EXPECT_THAT(complaint(source), HasSubstr("over its limit of 0.3 seconds")) << source;
  EXPECT_THAT(
      complaint("while true do stage:set('room') end"),
      HasSubstr("line 1: the script is over its limit of 0.3 seconds of computing for one"));
}

TEST_F(Sandbox, CancellingHoldsInsideLuaItself) {
  for (const char* source : endless_in_lua_itself) {
    // The first check after the print is made before the script goes on, so it is let pass.
    printed.clear();
    int checks = 0;
    write_file(folder / "scene/s.lua", std::string("print() ") + source);
    const Monitor monitor{.cancelled = [&] { return !printed.empty() && ++checks > 2; }};
    EXPECT_EQ(error_of(play_script(folder / "scene/s.lua", options, sources, monitor)),
              "interrupted.")
        << source;
  }
}

TEST_F(Sandbox, ASortKeepsEqualItemsInOrder) {
  expect_passes(R"(
    for _, count in ipairs{0, 1, 2, 7, 1000} do
      local list = {}
      for i = 1, count do list[i] = {rank = math.random(5), first = i} end
      table.sort(list, function(a, b) return a.rank < b.rank end)
      assert(#list == count)
      for i = 2, count do
        local a, b = list[i - 1], list[i]
        assert(a.rank < b.rank or a.rank == b.rank and a.first < b.first)
      end
    end
    local mixed = {3, 1, "a", 2}
    assert(not pcall(table.sort, mixed) and table.concat(mixed) == "31a2")
    mixed[3] = 0
    table.sort(mixed)
    assert(table.concat(mixed) == "0123"))");
}

TEST_F(Sandbox, AnObjectIsShownByANumberInPlaceOfItsAddress) {
  expect_passes(R"lua(
    local t = {}
    assert(tostring(t) == "table: 0x00000001" and tostring(print) == "function: 0x00000002")
    assert(("%d%% %-11p|%s %p"):format(5, t, t, 1) == "5% 0x00000001 |table: 0x00000001 (null)")
    assert(tostring(setmetatable({}, {__name = "Own"})) == "Own: 0x00000003")
    assert(tostring(camera) == "the camera" and tostring(nil) == "nil" and pairs(t) == next)
  )lua");
}

TEST_F(Sandbox, OrdinaryPatternsWorkOnLongText) {
  expect_passes(R"lua(
    local text, count = ("name = (a(b)) [x]$ 'q'\n"):rep(2000), 0
    for _, value in text:gmatch("(%w+)%s*=%s*(%b())") do count = count + #value end
    assert(count == 12000 and select(2, text:gsub("%f[%w]%w+", "")) == 10000)
    assert(text:match("[]%[]x[%]]%$ (['\"]).-%1") == "'" and text:find("^(.-)\n$"))
  )lua");
}

}  // namespace
}  // namespace baolero::test
