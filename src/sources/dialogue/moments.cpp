#include "moments.hpp"

#include <algorithm>
#include <format>

#include "baolero/core/limits.hpp"
#include "baolero/media/mono_reader.hpp"
#include "baolero/plan/speech.hpp"

namespace baolero::dialogue {
namespace {

/// `LipSync` answers so many moments after the sound, which need not be so for a file.
constexpr std::size_t hearing_lag = 3;
/// A silence this long parts two phrases. A shorter one is a consonant.
constexpr float min_gap_s = 0.13f;

/// From levels in decibels to shares of the voice's range.
VoiceAnalysis scale_loudness(Moments moments) {
  if (moments.empty()) return {};
  std::vector<float> levels(moments.size());
  std::ranges::transform(moments, levels.begin(), &SpokenLine::Moment::loudness);
  std::ranges::sort(levels);
  const float loud_db = std::max(levels[(levels.size() - 1) * 199 / 200], -60.f);
  const float quiet_db = std::clamp(levels[levels.size() / 20] + 6, loud_db - 36, loud_db - 15);
  for (auto& [mouth, loudness] : moments)
    loudness = std::clamp((loudness - quiet_db) / (loud_db - quiet_db), 0.f, 1.f);
  return {std::move(moments), loud_db};
}

/// From one gap to the next.
struct VoicedSpan {
  float start_s = 0, end_s = 0;
  float before_s = 0;  ///< The length of all earlier phrases.

  float through_s() const { return before_s + end_s - start_s; }
};

std::vector<VoicedSpan> phrases_of(const Moments& moments) {
  std::vector<VoicedSpan> phrases;
  for (std::size_t i = 0; i < moments.size(); ++i) {
    if (moments[i].loudness == 0) continue;
    const float time_s = i * moment_s;
    if (phrases.empty() || time_s - phrases.back().end_s >= min_gap_s)
      phrases.push_back({time_s, time_s, phrases.empty() ? 0 : phrases.back().through_s()});
    phrases.back().end_s = time_s + moment_s;
  }
  return phrases;
}

/// A time of the text, and the same point in the phrases joined end to end.
struct Pin {
  float text_s = 0, voice_s = 0;
};

/// Each pause of the text is pinned to the longest gap that is about where it would fall.
std::vector<Pin> pin_pauses(const Pacing& pacing, std::span<const VoicedSpan> phrases) {
  const Pin last{pacing.length_s, phrases.back().through_s()};
  std::vector<Pin> pins{{pacing.letters[0].start_s, 0}};
  for (const auto& [start_s, after_pause] : pacing.letters) {
    if (!after_pause) continue;
    const Pin from = pins.back();
    const float ahead_s =
        (start_s - from.text_s) * (last.voice_s - from.voice_s) / (last.text_s - from.text_s);
    const float leeway_s = 0.35f + 0.25f * ahead_s;
    float best = 0;
    Pin pin;
    for (std::size_t i = 1; i < phrases.size(); ++i) {
      const float nearness = 1 - std::abs(phrases[i].before_s - from.voice_s - ahead_s) / leeway_s;
      const float score = nearness * std::min(phrases[i].start_s - phrases[i - 1].end_s, 0.5f);
      if (phrases[i].before_s <= from.voice_s || score <= best) continue;
      best = score;
      pin = {start_s, phrases[i].before_s};
    }
    if (best > 0) pins.push_back(pin);
  }
  pins.push_back(last);
  return pins;
}

}  // namespace

Result<VoiceAnalysis> hear_voice(const std::filesystem::path& path) {
  auto reader = MonoReader::open(path, listening_rate);
  if (!reader) return std::unexpected(reader.error());
  LipSync lips;
  std::array<float, listening_rate / 100> samples{};
  // It is given some silence first, or it would take the first word for the room's noise.
  for (int i = 0; i < 50; ++i) lips.push(samples);
  Moments moments;
  for (std::size_t heard = 0; heard <= moments.size() + hearing_lag; ++heard) {
    samples.fill(0);
    if (reader->read(samples) > 0) {
      float power = 1e-12f;
      for (const float sample : samples)
        power += std::isfinite(sample * sample) ? sample * sample / samples.size() : 0;
      moments.push_back({.loudness = 10 * std::log10(power)});
    }
    if (moments.size() * moment_s > limits::max_voice_s)
      return fail(std::format("{} is longer than the limit of {} seconds for a line.",
                              path.string(), limits::max_voice_s),
                  "Cut it into several lines.");
    lips.push(samples);
    if (heard >= hearing_lag && heard - hearing_lag < moments.size())
      moments[heard - hearing_lag].mouth = lips.mouth();
  }
  return scale_loudness(std::move(moments));
}

Moments mouth_text(const std::string& text, const Pacing& pacing, float haste) {
  // Lips that kept up with fast typing would flicker, so they skip ahead after each stretch.
  constexpr float max_haste = 1.4f;
  constexpr float stretch_s = 0.25f;
  constexpr float half_life_s = 0.012f;
  const Mouthing mouthing(std::array{Utterance{text, 0, pacing.utterance_s}});
  const float share = haste > max_haste ? 1 - std::exp2(-moment_s / half_life_s) : 1;
  const float length_s = pacing.length_s / haste;
  Moments moments(static_cast<std::size_t>(length_s / moment_s) + 1);
  Visemes mouth{};
  for (std::size_t i = 0; i < moments.size(); ++i) {
    const float time_s = i * moment_s;
    const float into_s = std::fmod(time_s, stretch_s);
    const FaceWeights face =
        mouthing.at((time_s - into_s) * haste + into_s * std::min(haste, max_haste));
    for (std::size_t v = 0; v < mouth.size(); ++v) {
      mouth[v] = blend(mouth[v], face.values[std::to_underlying(Face::aa) + v], share);
      moments[i].mouth[v] = mouth[v] * ramp(0, 0.05f, length_s - time_s);
      moments[i].loudness += moments[i].mouth[v];
    }
  }
  return moments;
}

float voiced_end_s(const Moments& moments) {
  const std::vector<VoicedSpan> phrases = phrases_of(moments);
  return phrases.empty() ? 0 : phrases.back().end_s;
}

std::vector<float> follow_voice(const Pacing& pacing, const Moments& moments) {
  const std::vector<VoicedSpan> phrases = phrases_of(moments);
  std::vector<float> letters_s(pacing.letters.size());
  if (phrases.empty() || letters_s.empty()) return letters_s;
  const std::vector<Pin> pins = pin_pauses(pacing, phrases);
  std::ranges::transform(pacing.letters, letters_s.begin(), [&](const Pacing::Letter& letter) {
    const auto to = std::ranges::upper_bound(pins.begin() + 1, pins.end() - 1, letter.start_s, {},
                                             &Pin::text_s);
    const Pin& from = *(to - 1);
    const float voice_s = std::lerp(from.voice_s, to->voice_s,
                                    (letter.start_s - from.text_s) / (to->text_s - from.text_s));
    const VoicedSpan& phrase =
        *(std::ranges::upper_bound(phrases, voice_s, {}, &VoicedSpan::before_s) - 1);
    return phrase.start_s + voice_s - phrase.before_s;
  });
  return letters_s;
}

}  // namespace baolero::dialogue
