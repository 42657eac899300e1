#include "baolero/music/report.hpp"

#include <cmath>
#include <format>
#include <nlohmann/json.hpp>

namespace baolero {
namespace {

using ReportJson = nlohmann::ordered_json;

double to_thousandths(double value) { return std::round(value * 1000) / 1000; }

ReportJson mood_json(const Mood& mood) {
  return {{"energy", to_thousandths(mood.energy)}, {"valence", to_thousandths(mood.valence)}};
}

}  // namespace

std::string beats_text(const Song& song) {
  std::string text;
  for (const Beat& beat : song.beats)
    text += std::format("{:.3f}\t{}\n", beat.time_s, beat.position);
  return text;
}

std::string song_json(const Song& song, std::string_view name) {
  ReportJson json{{"format", "baolero-beats"},
                  {"version", 1},
                  {"song", name},
                  {"duration_s", to_thousandths(song.duration_s)},
                  {"tempo_bpm", to_thousandths(song.tempo_bpm)},
                  {"beats_per_bar", song.beats_per_bar},
                  {"mood", mood_json(song.mood)},
                  {"sections", ReportJson::array()},
                  {"beats", ReportJson::array()}};
  for (const Section& section : song.sections)
    json["sections"].push_back({{"start_s", to_thousandths(section.start_s)},
                                {"end_s", to_thousandths(section.end_s)},
                                {"label", section.label},
                                {"mood", mood_json(section.mood)}});
  for (const Beat& beat : song.beats)
    json["beats"].push_back({{"time_s", to_thousandths(beat.time_s)},
                             {"position", beat.position},
                             {"strength", to_thousandths(beat.strength)},
                             {"energy", to_thousandths(beat.energy)}});
  // A file's name need not be UTF-8.
  return json.dump(-1, ' ', false, ReportJson::error_handler_t::replace) + "\n";
}

}  // namespace baolero
