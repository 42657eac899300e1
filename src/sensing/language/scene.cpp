#include <algorithm>
#include <array>
#include <format>

#include "baolero/core/text.hpp"
#include "direct.hpp"

namespace baolero::language {

namespace {

/// The value of the first word of a kind, or else what some word implies of it.
std::string first_value(std::span<const Word> words, Kind kind, std::string_view trait) {
  for (const Word& word : words)
    if (word.is(kind) && !word.denied) return word.sense.value;
  for (const Word& word : words)
    if (word.sense.has(trait) && !word.denied) return word.sense.get(trait);
  return {};
}

std::string choose_set(std::span<const Word> words, Weather weather, std::uint32_t seed) {
  const bool named = std::ranges::any_of(
      words, [](const Word& word) { return word.is(Kind::set) && !word.denied; });
  // Rain that nobody names a place for should be seen.
  if (!named && weather != Weather::clear) return seed % 2 == 0 ? "street" : "park";
  constexpr std::array anywhere{"park", "room", "street"};
  const std::string set = first_value(words, Kind::set, "set");
  return set.empty() ? anywhere[seed % anywhere.size()] : set;
}

/// What the plan lacks of a word, or nothing.
std::string lack_of(const Word& word, const Plan& plan, const std::string& quoted) {
  const Sense& sense = word.sense;
  const Scene& scene = plan.scene;
  if (word.is(Kind::deed))
    return std::format("there is no action for {}, so it is not performed.", quoted);
  if (word.is(Kind::thing))
    return std::format("there is no prop for {}; if it is handled, a gift stands in.", quoted);
  if (word.is(Kind::elsewhere) || (word.is(Kind::set, scene.set) && sense.has("loosely")))
    return std::format("there is no set for {}, so the {} stands in.", quoted, scene.set);
  if (word.is(Kind::set) && sense.value != scene.set)
    return std::format("{} is not shown, as a film has one set, here the {}.", quoted, scene.set);
  if ((word.is(Kind::time) && sense.value != day_time_name(scene.time)) ||
      (word.is(Kind::weather) && sense.value != weather_name(scene.weather)))
    return std::format("{} is not shown, as a film has one time of day and one weather.", quoted);
  if (!word.is(Kind::prop)) return {};
  if (!std::ranges::contains(plan.props, sense.value, &PlannedProp::kind))
    return sense.has("vessel") ? "" : std::format("{} is not shown, as nobody handles it.", quoted);
  return sense.has("loosely")
             ? std::format("there is no prop for {}, so \"{}\" stands in.", quoted, sense.value)
             : "";
}

}  // namespace

void set_scene(std::span<const Word> words, std::string_view message, Understood& understood) {
  Plan& plan = understood.plan;
  plan.scene.time = find_day_time(first_value(words, Kind::time, "time")).value_or(DayTime::day);
  plan.scene.weather =
      find_weather(first_value(words, Kind::weather, "weather")).value_or(Weather::clear);
  plan.scene.set = choose_set(words, plan.scene.weather, plan.seed);
  for (const Word& word : words) {
    if (word.denied) continue;
    std::string lack = lack_of(word, plan, '"' + printable(word.written(message), ' ') + '"');
    if (!lack.empty()) warn(understood, std::move(lack));
  }
}

}  // namespace baolero::language
