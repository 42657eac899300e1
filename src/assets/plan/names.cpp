#include "names.hpp"

#include <utility>

#include "baolero/plan/plan.hpp"

namespace baolero {

using planning::day_time_names;
using planning::feeling_names;
using planning::find_named;
using planning::shot_names;
using planning::weather_names;

std::string_view day_time_name(DayTime time) { return day_time_names[std::to_underlying(time)]; }
std::string_view weather_name(Weather weather) {
  return weather_names[std::to_underlying(weather)];
}
std::string_view feeling_name(Feeling feeling) {
  return feeling_names[std::to_underlying(feeling)];
}
std::string_view shot_name(ShotKind shot) { return shot_names[std::to_underlying(shot)]; }

std::optional<DayTime> find_day_time(std::string_view name) {
  return find_named<DayTime>(day_time_names, name);
}
std::optional<Weather> find_weather(std::string_view name) {
  return find_named<Weather>(weather_names, name);
}
std::optional<Feeling> find_feeling(std::string_view name) {
  return find_named<Feeling>(feeling_names, name);
}

std::string planning::excerpt(std::string_view text) {
  std::size_t end = 40;
  if (text.size() <= end) return printable(text, '?');
  while (end > 0 && !starts_character(text[end])) --end;
  return printable(text.substr(0, end), '?') + "...";
}

}  // namespace baolero
