#pragma once

#include "baolero/dialogue/line.hpp"
#include "baolero/story/story.hpp"

namespace baolero {

/// Speaks a story's words, and keeps their sound until the film is made.
class StoryVoices {
 public:
  StoryVoices(const Plan& plan, const Monitor& monitor) : plan_(plan), monitor_(monitor) {}

  /// With an empty name the story stays silent.
  Result<> open(const std::string& name);

  /// An action's captions, each as long as its voice.
  Result<std::vector<Utterance>> record(const PlannedAction& action);

  /// Has the voices mixed over the film's sound. The film begins at `start_s` of the story.
  void add_sound(Film& film, std::span<const Utterance> said, double start_s) const;

 private:
  const Plan& plan_;
  const Monitor& monitor_;
  std::optional<Voices> voices_;
  std::vector<std::shared_ptr<const SpokenLine>> recordings_;
};

}  // namespace baolero
