#include "baolero/formats/live_settings.hpp"
#include "baolero/formats/profile.hpp"
#include "baolero/music/tune.hpp"
#include "cast/look.hpp"
#include "formats/typed_json.hpp"
#include "targets.hpp"

namespace baolero::fuzz {
namespace {

/// What the readers of JSON begin with, for files that programs write.
bool run_json(std::string_view bytes) {
  return accepted(loading::attempt("a.json", [&] {
    const nlohmann::json document = loading::parse_json(decode_text(bytes));
    return loading::Field(document).printed();
  }));
}

Seeds json_seeds() {
  using namespace std::string_literals;
  return {"// [\n{\"a\": [1, /* \"b\" */ 2e3, \"\\\"\\u732b\"]}", "[NaN, -Infinity, \"\xe9\"]\0"s,
          "\xff\xfe[\0]\0"s, "\xef\xbb\xbf{}"};
}

/// The same for files that people type. A refused field has its line looked up.
bool run_typed_json(std::string_view bytes) {
  return accepted(loading::attempt("a.json", [&] {
    return loading::read_typed_json(bytes, "the manual", [](const loading::Field& root) {
      root.allow_only({"version", "items"});
      return root["items"].at(1)["name"].text();
    });
  }));
}

Seeds typed_json_seeds() {
  return {"// [\r\n{\"version\": 1e0,\r\"items\": [[null], /* \"a\" */\n{\"name\": \"猫\\n\"}]}"};
}

bool run_look(std::string_view bytes) {
  static const std::string girl = test::read_file(SOURCE_DIR "/data/cast/girl.json");
  return accepted(cast::read_look(girl, write_input("look.json", bytes)));
}

bool run_profile(std::string_view bytes) {
  return accepted(load_profile(write_input("profile.json", bytes)));
}

bool run_live_settings(std::string_view bytes) {
  return accepted(load_live_settings(write_input("live.json", bytes)));
}

bool run_calibration(std::string_view bytes) {
  const auto calibration = load_calibration(write_input("calibration.json", bytes));
  if (!accepted(calibration)) return false;
  const auto again = write_input("calibration.json", encode_calibration(*calibration));
  require(load_calibration(again).has_value(), "a calibration can be saved and read again");
  return true;
}

bool run_tune(std::string_view bytes) {
  const auto tune = parse_tune(bytes);
  if (!accepted(tune)) return false;
  require(std::isfinite(tune->duration_s()), "a tune has a length");
  return true;
}

}  // namespace

std::vector<Target> settings_targets() {
  return {{"json", run_json, json_seeds},
          {"typed-json", run_typed_json, typed_json_seeds},
          {"look", run_look, [] { return Seeds{released_file("look.json")}; }},
          {"profile", run_profile, [] { return Seeds{released_file("profile.json")}; }},
          {"live-settings", run_live_settings,
           [] { return Seeds{released_file("live-settings.json")}; }},
          {"calibration", run_calibration, [] { return Seeds{released_file("calibration.json")}; }},
          {"tune", run_tune, [] { return source_files("data/tunes"); }}};
}

}  // namespace baolero::fuzz
