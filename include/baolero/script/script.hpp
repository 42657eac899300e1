#pragma once

#include "baolero/avatar/outfit.hpp"
#include "baolero/core/limits.hpp"
#include "baolero/dialogue/box.hpp"
#include "baolero/story/story.hpp"

/// Plays a Lua script into frames that are ready to draw. docs/reference/lua.md is its reference.
namespace baolero {

/// What a script gets from its host. Each path has passed the script's limits on what it may read.
struct ScriptSources {
  /// Each takes one of our names, or a path, which alone has a slash in it.
  std::function<Result<std::shared_ptr<const Avatar>>(const std::string&)> avatar;
  std::function<Result<std::vector<SharedItem>>(const std::string&)> items;
  std::function<Result<SoundFile>(const std::string&)> sound;
  std::function<Result<Performance>(const std::filesystem::path& video, double start_s,
                                    double end_s, int person)>
      capture;
  /// The cast may be fewer than the message needs.
  std::function<Result<Story>(const std::string& message, std::uint32_t seed,
                              std::vector<std::shared_ptr<const Avatar>> cast)>
      story;
  std::function<void(std::string_view line)> print = [](std::string_view) {};
};

struct ScriptOptions {
  std::vector<std::string> arguments;  ///< It may read those that are files or folders.
  double fps = 30;
  float aspect = 16.f / 9;
  /// Frames before the start are played but not kept, and the script is stopped at the end.
  double start_s = 0;
  double end_s = std::numeric_limits<double>::infinity();
  /// Each until the script sets its own.
  std::string background;
  float wind_m_s = 0;
  Framing framing = Framing::whole;
  std::string voice;  ///< As `VoiceOptions` names it, or empty for none.
  std::filesystem::path models;
  long max_steps = limits::max_script_steps;
  /// Processor time for all of the script's own work, and again for its calls within one frame.
  double max_computing_s = limits::max_script_own_s;
};

/// All that one picture shows.
struct FootageFrame {
  TakeFrame take;  ///< Of the group that `make_group` makes of its act's members.
  Camera camera;
  Studio studio;
  BoxState box;
  float fade = 0;  ///< To black.
};

/// A stretch in which nobody comes, goes or changes clothes.
struct ScriptAct {
  std::vector<std::shared_ptr<const Avatar>> members;
  std::string background;  ///< As `Background` takes it, "none", or empty for the studio.
  std::vector<FootageFrame> frames;
};

struct Footage {
  std::vector<ScriptAct> acts;
  std::vector<SoundCue> sounds;               ///< On the script's own clock.
  std::vector<std::filesystem::path> inputs;  ///< The files that it read.
};

/// An error names the script's file and line. The footage has at least one frame.
Result<Footage> play_script(const std::filesystem::path& script, const ScriptOptions& options,
                            const ScriptSources& sources, const Monitor& monitor = {});

}  // namespace baolero
