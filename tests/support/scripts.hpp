#pragma once

#include "baolero/cast/cast.hpp"
#include "baolero/music/tune.hpp"
#include "baolero/script/script.hpp"
#include "check.hpp"

namespace baolero::test {

/// Plays scripts from a folder of its own, with our cast and our tune.
class Scripted : public testing::Test {
 protected:
  Scripted() {
    std::filesystem::create_directory(folder / "scene");
    sources.avatar = [](const std::string& name) { return make_character(name); };
    sources.sound = [](const std::string&) { return keep_sound(demo_tune_wav()); };
    sources.print = [this](std::string_view line) { printed.emplace_back(line); };
  }

  Result<Film> play(const std::string& source) {
    write_file(folder / "scene/s.lua", source);
    return play_script(folder / "scene/s.lua", options, sources);
  }

  /// The message and the hint, or nothing if it plays.
  std::string complaint(const std::string& source) {
    const auto played = play(source);
    return played ? "" : played.error().message + " " + played.error().hint;
  }

  /// For a script that checks itself, with `assert` and `near`.
  void expect_passes(const std::string& source) {
    EXPECT_EQ(
        complaint("function near(a, b, slack) if type(a) == 'table' then for i = 1, 3 do "
                  "near(a[i], b[i], slack) end else assert(math.abs(a - b) <= (slack or 1e-3), "
                  "a .. ' is not ' .. b) end end " +
                  source + "\nprint('ended')"),
        "");
    EXPECT_TRUE(!printed.empty() && printed.back() == "ended");
  }

  Scratch folder;
  ScriptOptions options;
  ScriptSources sources;
  std::vector<std::string> printed;
};

}  // namespace baolero::test
