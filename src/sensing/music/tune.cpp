#include "baolero/music/tune.hpp"

#include <algorithm>
#include <cmath>
#include <nlohmann/json.hpp>
#include <sstream>

#include "baolero/core/limits.hpp"
#include "baolero/media/wav.hpp"

namespace baolero {
namespace {

constexpr const char* demo_tune_text =
#include "demo_tune.json.inc"
    ;

Voice voice_named(const std::string& name) {
  constexpr auto names = std::to_array<std::string_view>(
      {"kick", "snare", "hat", "crash", "bass", "keys", "pad", "lead"});
  const auto* found = std::ranges::find(names, name);
  if (found == names.end()) throw std::invalid_argument(name + " is not a voice");
  return static_cast<Voice>(found - names.begin());
}

int pitch_named(const std::string& name) {
  const std::size_t step = std::string_view("C D EF G A B").find(name[0]);
  const bool sharp = name.size() == 3 && name[1] == '#';
  if (step == std::string_view::npos || (name.size() != 2 && !sharp) || name.back() < '0' ||
      name.back() > '8')
    throw std::invalid_argument(name + " is not a note");
  return 12 * (name.back() - '0' + 1) + static_cast<int>(step) + (sharp ? 1 : 0);
}

/// `note` has the voice, the volume and the start of the bar.
void add_bar_of_notes(Tune& tune, Note note, const std::string& text) {
  std::istringstream stream(text);
  std::vector<std::string> words;
  for (std::string word; stream >> word;) words.push_back(word);
  std::size_t held = tune.notes.size();
  for (const std::string& word : words) {
    note.length_beats = tune.beats_per_bar / static_cast<double>(words.size());
    if (word != "-") held = tune.notes.size();
    if (word == "-") {
      for (Note& earlier : std::span(tune.notes).subspan(held))
        earlier.length_beats += note.length_beats;
    } else if (word == "x" || word == "o") {
      tune.notes.emplace_back(note).volume *= word == "x" ? 1 : 0.55f;
    } else if (word != ".") {
      std::istringstream chord(word);
      for (std::string name; std::getline(chord, name, '+');)
        tune.notes.emplace_back(note).pitch = pitch_named(name);
    }
    note.start_beats += note.length_beats;
  }
}

void add_tune_part(Tune& tune, const nlohmann::json& part) {
  std::size_t bars = 0;
  for (const auto& line : part) {
    if (line.size() < 2) throw std::invalid_argument("a voice needs a volume and a bar");
    bars = std::max(bars, line.size() - 1);
  }
  for (std::size_t bar = 0; bar < bars; ++bar, ++tune.bars)
    for (const auto& [name, line] : part.items())
      add_bar_of_notes(tune,
                       {.voice = voice_named(name),
                        .start_beats = static_cast<double>(tune.bars) * tune.beats_per_bar,
                        .volume = std::clamp(line.at(0).get<float>(), 0.f, 1.f)},
                       line.at(1 + bar % (line.size() - 1)));
  if (tune.duration_s() > limits::max_tune_s) throw std::invalid_argument("it is too long");
}

}  // namespace

double Tune::seconds(double beats) const {
  const double gain = (speed_up - 1) / std::max(1, bars * beats_per_bar);
  return 60 / tempo_bpm * (gain == 0 ? beats : std::log1p(gain * beats) / gain);
}

Result<Tune> parse_tune(std::string_view json, std::span<const std::string> form) try {
  const auto data = nlohmann::json::parse(json);
  if (data.at("version") != 1) throw std::invalid_argument("its version is not 1");
  const double tempo_bpm = data.at("tempo_bpm");
  const double beats_per_bar = data.at("beats_per_bar");
  if (tempo_bpm < 20 || tempo_bpm > 400 || beats_per_bar < 1 || beats_per_bar > 16)
    throw std::invalid_argument("its tempo or metre is out of range");
  Tune tune{.tempo_bpm = tempo_bpm, .beats_per_bar = static_cast<int>(beats_per_bar)};
  const auto own_form = data.at("form").get<std::vector<std::string>>();
  for (const std::string& name : form.empty() ? std::span(own_form) : form)
    add_tune_part(tune, data.at("parts").at(name));
  return tune;
} catch (const std::exception& cause) {
  return fail(std::string("cannot read the tune: ") + cause.what() + ".",
              "data/tunes/demo.json shows the format.");
}

std::string encode_wav(std::span<const float> samples, int sample_rate) {
  std::string bytes = wav_head(samples.size(), 1, sample_rate);
  for (const float sample : samples) add_wav_sample(bytes, sample);
  return bytes;
}

Tune demo_tune(std::span<const std::string> form) {
  return parse_tune(demo_tune_text, form).value();
}

std::string demo_tune_wav() {
  constexpr int sample_rate = 48000;
  return encode_wav(render_tune(demo_tune(), sample_rate), sample_rate);
}

}  // namespace baolero
