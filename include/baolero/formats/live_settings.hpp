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

/// What a key or a gesture sets off. Any part may be empty.
struct Reaction {
  enum class Command : std::uint8_t { none, tap, calibrate, clear, quit };

  std::string expression;
  float seconds = 0;  ///< For which the expression shows, or 0 to switch it on and off.
  std::string move;
  Command command = Command::none;
};

struct LiveSettings {
  Steadying steadying;
  float lost_after_s = 0.4f;
  float ease_s = 0.5f;
  std::map<std::string, Reaction, std::less<>> keys;
  EnumArray<Gesture, Reaction, gesture_count> gestures;
};

/// The file's settings laid over our own. An empty path gives those alone.
Result<LiveSettings> load_live_settings(const std::filesystem::path& path = {});

/// A calibration is named numbers.
Result<std::map<std::string, float, std::less<>>> load_calibration(
    const std::filesystem::path& path);
std::string encode_calibration(const std::map<std::string, float, std::less<>>& calibration);

}  // namespace baolero
