#include "baolero/dialogue/voices.hpp"

#include <algorithm>
#include <array>
#include <ranges>

#include "baolero/core/text.hpp"
#include "baolero/plan/reading.hpp"
#include "baolero/platform/paths.hpp"
#include "engine.hpp"

namespace baolero {

namespace dialogue {
namespace {

constexpr std::array<std::string_view, 2> engines{"espeak-ng", "espeak"};

/// High and low in turn. Both engines have these variants.
constexpr std::array<std::string_view, 8> variants{"f3", "m3", "f4", "m1", "f2", "m7", "f5", "m2"};
/// Once the variants run out, they come again at another pitch.
constexpr std::array pitches{58, 40, 76, 24, 90};

/// In the order to try them. Since version 1.51, "cmn" reads Chinese characters as English.
std::vector<std::string> languages_for(Language text_language) {
  // clang-format off
  switch (text_language) {
    case Language::chinese: return {"cmn-latn-pinyin", "cmn", "zh"};
    case Language::japanese: return {"ja"};
    case Language::korean: return {"ko"};
    case Language::russian: return {"ru"};
    default: return {"en"};
  }
  // clang-format on
}

struct VoiceName {
  std::string language, variant;
};

Result<VoiceName> parse_voice(const std::string& name) {
  const auto fits = [](char c) {
    return std::isalnum(static_cast<unsigned char>(c)) || std::string_view("+-_").contains(c);
  };
  if (name.size() > 64 || name.starts_with('-') || !std::ranges::all_of(name, fits))
    return fail("\"" + printable(name.substr(0, 64), '?') + "\" is not the name of a voice.",
                "Give low, high, a language such as en-us, a variant such as +f3, or en-us+f3.");
  if (name == "auto" || name == "low" || name == "high") return VoiceName{};
  const std::size_t plus = std::min(name.find('+'), name.size());
  return VoiceName{name.substr(0, plus), name.substr(std::min(plus + 1, name.size()))};
}

Result<> find_engine(VoiceOptions& options) {
  const bool named = std::ranges::contains(engines, options.name);
  for (const std::string_view engine : engines)
    if (options.program.empty() && (!named || engine == options.name))
      options.program = find_program(std::string(engine));
  if (options.program.empty())
    return fail(
        "there is no speech engine: " + (named ? options.name : "espeak-ng") + " is not on PATH.",
        "Install it, as with \"sudo apt install espeak-ng\", or leave out --voice.");
  if (named) options.name = "auto";
  return {};
}

}  // namespace
}  // namespace dialogue

Voices::Voices(VoiceOptions options, Monitor monitor)
    : options_(std::move(options)), monitor_(std::move(monitor)) {}

Result<Voices> Voices::open(const VoiceOptions& options, const Monitor& monitor) {
  Voices voices(options, monitor);
  // A word is tried, so that a wrong name is found before any work is spent.
  return dialogue::find_engine(voices.options_)
      .and_then([&] { return Voices(voices).speak("1", ""); })
      .transform([&](const SoundFile&) { return std::move(voices); });
}

std::size_t Voices::timbre_of(const std::string& speaker, const std::string& voice) {
  const bool ranged = voice == "low" || voice == "high";
  const auto suits = [&](std::size_t timbre) {
    return !ranged || (timbre % 2 == 1) == (voice == "low");
  };
  if (const auto found = timbres_.find(speaker); found != timbres_.end() && suits(found->second))
    return found->second;
  std::size_t timbre = 0;
  while (!suits(timbre) || std::ranges::contains(timbres_ | std::views::values, timbre)) ++timbre;
  return timbres_[speaker] = timbre;
}

Result<SoundFile> Voices::speak(std::string_view text, const std::string& speaker,
                                const std::string& voice) {
  using namespace dialogue;
  const auto shared = parse_voice(options_.name);
  auto name = shared ? parse_voice(voice) : shared;
  if (!name) return std::unexpected(name.error());
  if (name->language.empty()) name->language = shared->language;
  if (name->variant.empty()) name->variant = shared->variant;

  const Language text_language = name->language == "ja" ? Language::japanese : language_of(text);
  const SpeechText words = make_speech_text(text, text_language);
  if (words.text.empty()) return nullptr;
  if (words.guessed && !std::exchange(warned_of_kanji_, true))
    monitor_.warn(
        "the speech engine cannot read kanji, so they get their Chinese sounds. Write the line or "
        "its reading in kana.");

  const bool ranged = options_.name == "low" || options_.name == "high";
  const std::size_t timbre = timbre_of(speaker, voice.empty() && ranged ? options_.name : voice);
  // Speakers who are all given one variant are told apart by pitch alone.
  const bool alike = !shared->variant.empty();
  const int pitch = pitches[(alike ? timbre : timbre / variants.size()) % pitches.size()];
  if (name->variant.empty()) name->variant = variants[timbre % variants.size()];
  const auto languages =
      name->language.empty() ? languages_for(text_language) : std::vector{name->language};
  std::string complaint;
  for (const std::string& language : languages) {
    auto run = run_engine(options_,
                          {"--stdin", "--stdout", "-b", "1", "-z", "-s", "160", "-p",
                           std::to_string(pitch), "-v", language + "+" + name->variant},
                          words.text, monitor_);
    if (!run) return std::unexpected(run.error());
    if (run->output) return run->output;
    complaint = run->complaint;
  }
  const std::string program = options_.program.filename().string();
  return fail(program + " could not speak with the voice \"" + languages[0] + "\"" +
                  (complaint.empty() ? "." : ": " + complaint),
              "\"" + program + " --voices\" lists those that it has.");
}

}  // namespace baolero
