#pragma once

#include <filesystem>
#include <map>
#include <string>

#include "baolero/core/enum_array.hpp"
#include "baolero/core/result.hpp"
#include "baolero/core/smoothing.hpp"

/// The files of a live session. docs/reference/live.md describes them.
namespace baolero {

enum class Gesture : std::uint8_t { wave, clap, hands_up, jump };
inline constexpr std::size_t gesture_count = 4;

/// What a key or a gesture triggers. Any field may be empty.
struct Reaction {
  enum class Command : std::uint8_t { none, tap, calibrate, clear, quit };

  std::string expression;
  float seconds = 0;  ///< How long the expression shows. At 0 each trigger toggles it.
  std::string move;
  Command command = Command::none;
};

struct LiveSettings {
  LiveSmoothing smoothing;
  float lost_after_s = 0.4f;
  float ease_s = 0.5f;
  std::map<std::string, Reaction, std::less<>> keys;
  EnumArray<Gesture, Reaction, gesture_count> gestures;
};

/// Loads the defaults, overridden by the file unless the path is empty.
Result<LiveSettings> load_live_settings(const std::filesystem::path& path = {});

/// Loads a performer's saved calibration, which maps names to measurements.
Result<std::map<std::string, float, std::less<>>> load_calibration(
    const std::filesystem::path& path);
std::string encode_calibration(const std::map<std::string, float, std::less<>>& calibration);

}  // namespace baolero
