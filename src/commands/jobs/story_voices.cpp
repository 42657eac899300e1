#include "story_voices.hpp"

#include <algorithm>

#include "show.hpp"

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

Result<> StoryVoices::add_sound(Film& film, const Outputs& outputs, const Story& story) {
  if (recordings_.empty() || !needs_sound(film, outputs)) return {};
  std::vector<SoundCue> cues;
  for (const Utterance& caption : story.captions)
    std::ranges::move(recordings_[caption.recording]->sounds(caption.start_s),
                      std::back_inserter(cues));
  if (!film.sound.empty()) {
    const auto song = cue_sound(film.sound, -film.sound_start_s);
    if (!song) return std::unexpected(song.error());
    cues.push_back(*song);
  }
  const double length_s = story.lead_take.frames.size() / story.lead_take.fps;
  return mix_sounds(std::move(cues), 0, length_s, monitor_).transform([&](SoundFile&& file) {
    mixed_ = std::move(file);
    film.sound = *mixed_;
    film.sound_start_s = 0;
  });
}

}  // namespace baolero
