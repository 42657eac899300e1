#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "baolero/core/result.hpp"

namespace baolero {

/// A short film in qualitative terms, between the words and the staging. docs/reference/plan.md
/// describes it. Each `line` is that of the file which the part was read from, or 0.

enum class DayTime : std::uint8_t { day, dusk, night };
enum class Weather : std::uint8_t { clear, rain, snow };
enum class Feeling : std::uint8_t { neutral, happy, loving, shy, sad, angry, surprised, tired };
enum class ShotKind : std::uint8_t { automatic, establishing, two_shot, close, reaction };

struct Scene {
  std::string set = "room";  ///< One of ours, or a file.
  DayTime time = DayTime::day;
  Weather weather = Weather::clear;
  int line = 0;
};

struct CastMember {
  std::string id;
  std::string avatar;  ///< One of our characters, or a file.
  /// Where they start: left, centre, right, offstage or a place of the set. Or the staging chooses.
  std::string place;
  int line = 0;
  float height_m = 0;  ///< Or the avatar's own.
};

struct PlannedProp {
  std::string id;
  std::string kind;    ///< One of ours, or a file.
  std::string holder;  ///< Who has it at the start. With nobody it lies on the floor.
  int line = 0;
};

struct PlannedAction {
  std::string name;
  std::vector<std::string> who;  ///< An action for two has one. Several do any other together.
  std::string whom;              ///< The partner, or the one that it is meant for.
  std::string prop;
  std::string place;  ///< Walked to, sat on or pointed at.
  Feeling mood = Feeling::neutral;
  ShotKind shot = ShotKind::automatic;
  std::string words;  ///< Spoken by the first of `who`, and shown as a caption.
  std::string
      motion;  ///< The file that the action `motion` performs, or a move's name for `dance`.
  int line = 0;
  bool narrated = false;  ///< The words are a caption that nobody speaks.
};

struct Plan {
  std::uint32_t seed = 0;
  Scene scene;
  std::vector<CastMember> cast;
  std::vector<PlannedProp> props;
  std::vector<PlannedAction> actions;  ///< In order.
  /// What it was read from, if anything. The files that it names are found from its folder.
  std::filesystem::path file;
};

/// The names that a plan's file gives them, such as "two-shot". Any letter case is found.
std::string_view day_time_name(DayTime time);
std::string_view weather_name(Weather weather);
std::string_view feeling_name(Feeling feeling);
std::string_view shot_name(ShotKind shot);
std::optional<DayTime> find_day_time(std::string_view name);
std::optional<Weather> find_weather(std::string_view name);
std::optional<Feeling> find_feeling(std::string_view name);
std::optional<ShotKind> find_shot(std::string_view name);

/// Fails unless the ids are unique, each reference is to one of them, and the limits hold. Whether
/// its actions, avatars, sets, places and kinds of prop exist is for the staging to say.
Result<> check_plan(const Plan& plan);

/// The message begins "FILE, line N: ", with as much of that as is known.
Error error_at(const Plan& plan, int line, std::string message, std::string hint);

}  // namespace baolero
