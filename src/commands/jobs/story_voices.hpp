#pragma once

#include "baolero/dialogue/line.hpp"
#include "baolero/story/story.hpp"
#include "film.hpp"

namespace baolero {

/// Speaks a story's words, and keeps their sound until the film is made.
class StoryVoices {
 public:
  StoryVoices(const Plan& plan, const Monitor& monitor) : plan_(plan), monitor_(monitor) {}

  /// With an empty name the story stays silent.
  Result<> open(const std::string& name);

  /// An action's captions, each as long as its voice.
  Result<std::vector<Utterance>> record(const PlannedAction& action);

  /// Mixes the voices into the film's sound, if it is to have any. The story has been cut to the
  /// part that is shown.
  Result<> add_sound(Film& film, const Outputs& outputs, const Story& story);

 private:
  const Plan& plan_;
  const Monitor& monitor_;
  std::optional<Voices> voices_;
  std::vector<std::shared_ptr<const SpokenLine>> recordings_;
  SoundFile mixed_;
};

}  // namespace baolero
