#pragma once

#include <CLI/CLI.hpp>
#include <charconv>
#include <map>
#include <ranges>

#include "baolero/core/limits.hpp"
#include "baolero/core/text.hpp"
#include "baolero/jobs/jobs.hpp"

/// Flags that several commands share. In a type's name, a word in lower case stands for itself, and
/// the shell's completions offer it.
namespace baolero::cli {

inline Size parse_size(const std::string& text) {
  const auto side = [&](std::string_view digits) {
    int value = 0;
    const auto [end, error] = std::from_chars(digits.begin(), digits.end(), value);
    if (error != std::errc() || end != digits.end())
      throw CLI::ValidationError("--size", text + " is not a size such as 1280x720");
    return value;
  };
  const std::size_t cross = std::min(text.find_first_of("xX"), text.size());
  return {side(text.substr(0, cross)), side(text.substr(std::min(cross + 1, text.size())))};
}

inline void add_outputs(CLI::App& command, std::vector<std::filesystem::path>& outputs,
                        const char* help) {
  command.add_option("-o,--output", outputs, help)->type_name("FILE")->allow_extra_args(false);
}

/// `if_taken_by_default` reads it.
inline void add_overwrite(CLI::App& command) {
  command.add_flag("--overwrite",
                   "Let a default name replace a file, rather than take a free name");
}

/// For outputs that the user did not name.
inline IfTaken if_taken_by_default(const CLI::App& command) {
  return command.count("--overwrite") > 0 ? IfTaken::replace : IfTaken::rename;
}

std::string choice_names(const auto& choices) {
  std::string names;
  for (const auto& [name, value] : choices) names += (names.empty() ? "" : "|") + name;
  return names;
}

/// An option that takes one of some words.
template <class Value>
void add_choice(CLI::App& command, const char* flag, Value& value,
                const std::map<std::string, Value>& choices, const char* help) {
  command
      .add_option_function<std::string>(
          flag, [&value, choices](const std::string& name) { value = choices.at(name); }, help)
      ->type_name(choice_names(choices))
      ->check(CLI::IsMember(choices).description(""));
}

inline void add_bone_map(CLI::App& command, std::filesystem::path& path) {
  command
      .add_option("--bone-map", path, "JSON that says which of the avatar's nodes are which bones")
      ->type_name("FILE");
}

inline void add_models(CLI::App& command, std::filesystem::path& folder) {
  command.add_option("--models", folder, "The folder of the models")->type_name("DIR");
}

inline void add_person(CLI::App& command, TrackerOptions& tracker) {
  command
      .add_option("--person", tracker.person,
                  "Follow the Nth person from the left (default: the most prominent)")
      ->type_name("N")
      ->check(CLI::Range(1, limits::max_people).description(""));
}

inline void add_tracking(CLI::App& command, TrackerOptions& tracker) {
  add_choice(command, "--quality", tracker.quality,
             {{"fast", Quality::fast}, {"balanced", Quality::balanced}, {"best", Quality::best}},
             "The models: fast, balanced (default) or best");
  command.add_flag_callback(
      "--no-hands", [&tracker] { tracker.hands = false; }, "Do not track the fingers");
  command.add_flag_callback(
      "--no-face", [&tracker] { tracker.face = false; }, "Do not track the face");
  add_person(command, tracker);
}

inline void add_moves(CLI::App& command, std::filesystem::path& folder, std::uint32_t& seed) {
  command.add_option("--moves", folder, "A folder of your own moves, from learn")->type_name("DIR");
  command.add_option("--seed", seed, "Each gives another dance")->type_name("N");
}

inline void add_motion_options(CLI::App& command, std::string& clip, std::filesystem::path& map) {
  command.add_option("--clip", clip, "Which of a file's clips (default: the longest)")
      ->type_name("NAME");
  command.add_option("--motion-map", map, "A bone map for the motion's own skeleton")
      ->type_name("FILE");
}

inline void add_outfits(CLI::App& command, std::vector<std::filesystem::path>& outfits) {
  command
      .add_option("--outfit", outfits, "An outfit's file, or an item of ours; repeat it for more")
      ->type_name("NAME|FILE")
      ->allow_extra_args(false);
}

inline void add_backends(CLI::App& command, BackendOptions& backends) {
  command
      .add_option("--cubism-core", backends.cubism_core, "A Cubism Core library, for Live2D models")
      ->envname("BAOLERO_CUBISM_CORE")
      ->type_name("FILE");
  command.add_option("--plugin", backends.plugins, "A library that adds a kind of 2D figure")
      ->type_name("FILE")
      ->allow_extra_args(false);
}

inline void add_voice(CLI::App& command, std::string& voice) {
  command.add_flag("--voice{auto}", voice,
                   "Speak the lines through espeak-ng; --voice=NAME picks a voice");
}

inline void add_show_options(CLI::App& command, ShowOptions& show) {
  command
      .add_option_function<std::vector<std::string>>(
          "--avatar",
          [&show](const std::vector<std::string>& names) {
            show.avatar = names.front();
            show.partners.assign(names.begin() + 1, names.end());
          },
          "bun (default), pony, boy, girl, mei, or a 3D or 2D avatar's file; a dance takes several")
      ->type_name("NAME|FILE")
      ->allow_extra_args(false);
  add_bone_map(command, show.bone_map);
  add_outfits(command, show.outfits);
  add_backends(command, show.backends);
  add_outputs(command, show.outputs,
              "An .mp4, .webm, .mov, .gif, .png, .bvh, .glb, .vrma, .fbx or .json to write; repeat "
              "it for more");
  command
      .add_option("--background", show.background,
                  "A colour, a picture, a video, or none for alpha")
      ->type_name("COLOUR|FILE|none");
  command
      .add_option("--expression", show.expressions,
                  "Hold one of the avatar's expressions; repeat it for more")
      ->type_name("NAME")
      ->allow_extra_args(false);
  command.add_option("--wind", show.wind_m_s, "Wind from the left, in metres a second")
      ->type_name("N");
  add_choice(command, "--framing", show.framing,
             {{"whole", Framing::whole}, {"upper", Framing::upper}},
             "whole or upper body (default: as the video has it)");
  add_choice(command, "--renderer", show.renderer,
             {{"auto", RendererKind::automatic},
              {"cpu", RendererKind::cpu},
              {"vulkan", RendererKind::vulkan}},
             "What draws: auto (default) takes a GPU if one works, and else our rasteriser");
  command
      .add_option_function<std::string>(
          "--size", [&show](const std::string& text) { show.size = parse_size(text); },
          "Picture size (default: 720p, upright for an upright video)")
      ->type_name("WxH");
  command.add_option("--fps", show.fps, "Frames a second")->type_name("N")->capture_default_str();
  command.add_option("--start", show.start_s, "Begin at this second")->type_name("S");
  command.add_option("--end", show.end_s, "Stop at this second")->type_name("S");
  command.add_option("--sheet", show.sheet, "Make the PNG a contact sheet of N frames")
      ->type_name("N")
      ->check(CLI::Range(1, limits::max_sheet_frames).description(""));
  command.add_flag("--mirror", show.mirror, "Swap left and right");
}

/// Numbers with commas between them. Those past `least` may be left out.
inline std::vector<double> parse_numbers(const char* flag, const std::string& text,
                                         std::size_t least, const char* example) {
  std::vector<double> numbers;
  bool sound = true;
  for (const auto piece : std::views::split(text, ',')) {
    const std::string_view digits = trimmed(std::string_view(piece));
    const auto [end, error] = std::from_chars(digits.begin(), digits.end(), numbers.emplace_back());
    sound &= error == std::errc() && end == digits.end();
  }
  if (!sound || numbers.size() < least || numbers.size() > 3)
    throw CLI::ValidationError(flag, text + " is not numbers such as " + example);
  return numbers;
}

inline void add_orbit(CLI::App& command, Orbit& orbit) {
  command
      .add_option_function<std::string>(
          "--orbit",
          [&orbit](const std::string& text) {
            std::vector<double> numbers = parse_numbers("--orbit", text, 1, "30,10,1.2");
            numbers.resize(std::max<std::size_t>(numbers.size(), 2));
            numbers.resize(3, 1);
            orbit = {static_cast<float>(numbers[0]) * degree,
                     static_cast<float>(numbers[1]) * degree, static_cast<float>(numbers[2])};
          },
          "Take the camera round by degrees, up by degrees, and closer by a factor")
      ->type_name("YAW,PITCH,ZOOM");
}

inline void parse_shard(const std::string& text, Sharding& sharding) {
  using enum Sharding::Step;
  if (text == "lead" || text == "join") {
    sharding.step = text == "lead" ? lead : join;
    return;
  }
  sharding.step = draw;
  if (!CLI::detail::lexical_cast(text, sharding.shard))
    throw CLI::ValidationError("--shard", text + " is not lead, join or a shard's number");
}

/// For a film that is made from files, and so can be made in parts.
inline void add_film_options(CLI::App& command, ShowOptions& show) {
  add_show_options(command, show);
  add_overwrite(command);
  add_orbit(command, show.orbit);
  const char* group = "Work that is shared";
  command.add_option("--cache", show.cache, "Keep what is tracked and heard, for later runs")
      ->type_name("DIR")
      ->group(group);
  command
      .add_option_function<std::string>(
          "--shard", [&show](const std::string& text) { parse_shard(text, show.sharding); },
          "Do one step of a film in shards, as batch does")
      ->type_name("lead|N|join")
      ->group(group);
  command.add_option("--shard-dir", show.sharding.folder, "Where the shards are kept")
      ->type_name("DIR")
      ->group(group);
  command
      .add_option("--shard-seconds", show.sharding.shard_s, "The longest that the lead makes one")
      ->type_name("S")
      ->capture_default_str()
      ->group(group);
}

}  // namespace baolero::cli
