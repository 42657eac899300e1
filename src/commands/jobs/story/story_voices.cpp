#include "story_voices.hpp"

#include <algorithm>

#include "common/inputs.hpp"

namespace baolero {
namespace {

/// Nothing is known of the voice of an avatar from a file, so it gets the next that is free.
std::string range_of_voice(const Plan& plan, const PlannedAction& action) {
  if (action.narrated) return "low";
  const std::string& avatar = std::ranges::find(plan.cast, action.who[0], &CastMember::id)->avatar;
  if (!is_cast_name(avatar)) return {};
  return avatar == "boy" ? "low" : "high";
}

FaceWeights face_of_visemes(const Visemes& mouth) {
  FaceWeights face;
  std::ranges::copy(mouth, face.values.begin() + std::to_underlying(Face::aa));
  return face;
}

}  // namespace

Result<> StoryVoices::open(const std::string& name) {
  if (name.empty()) return {};
  return Voices::open({.name = name}, monitor_).transform([&](Voices&& voices) {
    voices_ = std::move(voices);
  });
}

Result<std::vector<Utterance>> StoryVoices::record(const PlannedAction& action) {
  constexpr float breath_s = 0.3f;
  constexpr float min_caption_s = 1.1f;
  constexpr float gap_s = 0.05f;
  std::vector<Utterance> captions = split_speech(action.words);
  if (!voices_) return captions;
  float time_s = 0;
  for (Utterance& caption : captions) {
    const auto spoken = SpokenLine::prepare({.speaker = action.narrated ? "" : action.who[0],
                                             .text = caption.text,
                                             .voice = range_of_voice(plan_, action)},
                                            &*voices_);
    if (!spoken) return std::unexpected(spoken.error());
    caption.start_s = time_s;
    caption.duration_s = std::max((*spoken)->said_s() + breath_s, min_caption_s);
    caption.mouth = [line = *spoken](float since_s) {
      return face_of_visemes(line->mouth(since_s));
    };
    caption.recording = static_cast<int>(recordings_.size());
    recordings_.push_back(*spoken);
    time_s += caption.duration_s + gap_s;
  }
  return captions;
}

void StoryVoices::add_sound(Film& film, std::span<const Utterance> said, double start_s) const {
  if (recordings_.empty()) return;
  std::vector<SoundCue> voices;
  for (const Utterance& caption : said)
    std::ranges::move(recordings_[caption.recording]->sounds(caption.start_s - start_s),
                      std::back_inserter(voices));
  film.sound = [voices, song = std::move(film.sound), length_s = film.frames / film.fps,
                monitor = monitor_] {
    std::vector<SoundCue> cues = voices;
    if (const Soundtrack under = song().value(); under.file)
      cues.push_back({under.file, -under.start_s});
    return mix_sounds(std::move(cues), 0, length_s, monitor).transform([](SoundFile&& file) {
      return Soundtrack{std::move(file)};
    });
  };
}

}  // namespace baolero
