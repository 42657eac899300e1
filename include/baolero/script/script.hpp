#pragma once

#include "baolero/avatar/outfit.hpp"
#include "baolero/core/limits.hpp"
#include "baolero/dialogue/soundtrack.hpp"
#include "baolero/story/story.hpp"

/// Plays a Lua script into a film. docs/reference/lua.md is its reference.
namespace baolero {

/// Loaders that the host gives a script. Paths have already been checked against its sandbox.
struct ScriptSources {
  /// The next three take a built-in name or a path. Only a path has a slash in it.
  std::function<Result<std::shared_ptr<const Avatar>>(const std::string&)> avatar;
  std::function<Result<std::vector<SharedItem>>(const std::string&)> items;
  std::function<Result<SoundFile>(const std::string&)> sound;
  std::function<Result<Performance>(const std::filesystem::path& video, double start_s,
                                    double end_s, int person)>
      capture;
  /// Stages a message. `cast` may have fewer avatars than the message needs.
  std::function<Result<Story>(const std::string& message, std::uint32_t seed,
                              std::vector<std::shared_ptr<const Avatar>> cast)>
      story;
  std::function<void(std::string_view line)> print = [](std::string_view) {};
};

struct ScriptOptions {
  std::vector<std::string> arguments;  ///< The script may read any that name files or folders.
  double fps = 30;
  float aspect = 16.f / 9;
  /// Frames before the start are played but not kept, and the script is stopped at the end.
  double start_s = 0;
  double end_s = std::numeric_limits<double>::infinity();
  /// Defaults, which apply until the script sets its own.
  std::string background;
  std::string set;  ///< A name or a file for `make_set`, or empty for none.
  float wind_m_s = 0;
  Framing framing = Framing::whole;
  std::string voice;  ///< As `VoiceOptions` names it, or empty for none.
  std::filesystem::path models;
  long max_steps = limits::max_script_steps;
  /// Processor time for all of the script's own work, and again for its calls within one frame.
  double max_computing_s = limits::max_script_own_s;
};

/// Runs a script. Errors name its file and line. The film has at least one frame. A
/// script cannot be wound back, so it is played to its end here, and its poses are kept.
Result<Film> play_script(const std::filesystem::path& script, const ScriptOptions& options,
                         const ScriptSources& sources, const Monitor& monitor = {});

}  // namespace baolero
