#pragma once

#include <map>

#include "baolero/jobs/film_options.hpp"
#include "baolero/sinks/sink_table.hpp"
#include "baolero/vision/tracker.hpp"

/// Flags that several commands share.
namespace baolero {

/// A flag that takes one of some words.
template <class Value>
Flag choice_flag(const char* name, Value& value, const std::map<std::string, Value>& choices,
                 const char* help) {
  std::string words;
  for (const auto& choice : choices) words.append(words.empty() ? "" : "|").append(choice.first);
  const auto parse = [&value, choices, words](const std::string& word) {
    if (!choices.contains(word)) return word + " is not one of " + words;
    value = choices.at(word);
    return std::string();
  };
  return {name, words, parse, help};
}

/// A flag that takes up to three numbers with commas between them. `use` gets those that were
/// given, of which there are at least `least`.
Flag numbers_flag(const char* name, const char* value, std::size_t least, const char* example,
                  const std::function<void(std::vector<double>)>& use, const char* help);

Flag outputs_flag(std::vector<std::filesystem::path>& outputs, const std::string& help);
Flag overwrite_flag(Flag::Target target);
Flag outfits_flag(std::vector<std::filesystem::path>& outfits);
Flag bone_map_flag(std::filesystem::path& path);
Flag models_flag(std::filesystem::path& folder);
Flag person_flag(TrackerOptions& tracker);
/// The same flag, which also takes `all`.
Flag people_flag(TrackerOptions& tracker);
Flag voice_flag(std::string& voice);
Flags backend_flags(BackendOptions& backends);
Flags tracking_flags(TrackerOptions& tracker, const Flag& person);
Flags move_flags(std::filesystem::path& folder, std::uint32_t& seed);
Flags motion_flags(std::string& clip, std::filesystem::path& map);

/// The flags of `FilmOptions` that suit such a film, without those that are named.
Flags film_flags(FilmOptions& film, const FilmTraits& traits = {},
                 std::initializer_list<std::string_view> without = {});

/// Gives a job's outputs these names, unless -o has named any.
void name_by_default(auto& job, std::vector<std::filesystem::path> names) {
  if (!job.outputs.empty()) return;
  job.outputs = std::move(names);
  job.if_taken = job.overwrite ? IfTaken::replace : IfTaken::rename;
}

}  // namespace baolero
