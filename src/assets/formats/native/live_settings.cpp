#include "baolero/formats/live_settings.hpp"

#include "baolero/core/text.hpp"
#include "baolero/platform/whole_file.hpp"
#include "typed_json.hpp"

namespace baolero {
namespace loading {
namespace {

constexpr const char* own_live_settings =
#include "live.json.inc"
    ;

Reaction read_reaction(const Field& source, float usual_s) {
  constexpr auto commands =
      std::to_array<std::string_view>({"", "tap", "calibrate", "clear", "quit"});
  source.allow_only({"expression", "seconds", "move", "do"});
  const auto* command = std::ranges::find(commands, source["do"].text());
  if (command == commands.end()) source["do"].refuse("is not tap, calibrate, clear or quit");
  return {source["expression"].text(), source["seconds"].number_within(usual_s, 0, 3600),
          source["move"].text(), static_cast<Reaction::Command>(command - commands.begin())};
}

bool is_key_name(const std::string& name) {
  const bool function_key = name.size() <= 3 && name.starts_with('f') &&
                            name.find_first_not_of("0123456789", 1) == std::string::npos;
  constexpr auto words = std::to_array<std::string_view>(
      {"space", "enter", "tab", "escape", "up", "down", "left", "right"});
  return name.size() == 1 || function_key || std::ranges::contains(words, name);
}

void lay_settings_over(const Field& root, LiveSettings& settings) {
  LiveSmoothing& smoothing = settings.smoothing;
  std::vector<std::string_view> known{"version", "keys", "gestures"};
  for (const auto& [name, value, least, most] :
       {std::tuple("calmHz", &smoothing.calm_hz, 0.05f, 100.f),
        {"quickness", &smoothing.quickness, 0, 1000},
        {"range", &smoothing.range_m, 0, 10},
        {"anchorHalfLife", &smoothing.anchor_half_life_s, 0.1f, 3600},
        {"lostAfter", &settings.lost_after_s, 0.1f, 60},
        {"ease", &settings.ease_s, 0.1f, 10}}) {
    known.emplace_back(name);
    *value = root[name].number(*value);
    if (*value < least || *value > most)
      root[name].refuse(std::format("is not from {} to {}", least, most));
  }
  root.allow_only(known);
  if (root["version"]) check_version(root["version"], 1);

  for (const auto& [key, source] : root["keys"].members()) {
    if (!is_key_name(lower_case(key))) source.refuse("is not a key, such as a, 1, space or f1");
    settings.keys[lower_case(key)] = read_reaction(source, 0);
  }
  const std::vector<std::string_view> gestures{"wave", "clap", "handsUp", "jump"};
  root["gestures"].allow_only(gestures);
  for (const auto& [name, source] : root["gestures"].members())
    settings.gestures.values.at(std::ranges::find(gestures, name) - gestures.begin()) =
        read_reaction(source, 2);
}

}  // namespace
}  // namespace loading

Result<LiveSettings> load_live_settings(const std::filesystem::path& path) {
  const auto text = path.empty() ? "{}" : read_whole_file(path, limits::max_settings_bytes);
  if (!text) return std::unexpected(text.error());
  return loading::attempt(path, [&] {
    LiveSettings settings;
    for (const std::string_view layer :
         std::array<std::string_view, 2>{loading::own_live_settings, *text})
      loading::read_typed_json(layer, "docs/reference/live.md", [&](const loading::Field& root) {
        loading::lay_settings_over(root, settings);
      });
    return settings;
  });
}

Result<std::map<std::string, float, std::less<>>> load_calibration(
    const std::filesystem::path& path) {
  return loading::attempt_file(path, limits::max_settings_bytes, [](const std::string& text) {
    return loading::read_typed_json(text, "docs/reference/live.md", [](const loading::Field& root) {
      root.allow_only({"version", "usual"});
      loading::check_version(root["version"], 1);
      std::map<std::string, float, std::less<>> calibration;
      for (const auto& [name, value] : root["usual"].members())
        calibration[name] = value.number_within(0, -4, 4);
      return calibration;
    });
  });
}

std::string encode_calibration(const std::map<std::string, float, std::less<>>& calibration) {
  nlohmann::ordered_json file{{"version", 1}, {"usual", nlohmann::ordered_json::object()}};
  for (const auto& [name, value] : calibration) file["usual"][name] = std::round(value * 1e4) / 1e4;
  return file.dump(2) + "\n";
}

}  // namespace baolero
