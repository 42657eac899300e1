#pragma once

#include "baolero/avatar/actor.hpp"
#include "baolero/dialogue/box.hpp"

namespace baolero {

/// Fails unless the avatar has the line's expression, or the line has none.
Result<> check_expression(const Avatar& avatar, const Line& line);

/// A timeline of spoken lines. A speaker is any number that the caller assigns to an actor, so
/// actors may come and go. Results for a time do not depend on whether later lines have been added
/// yet.
class Conversation {
 public:
  static constexpr int narrator = -1;

  /// Adds a line and returns its end time. It cuts short a line that is still playing, and never
  /// starts before that line did.
  double say(int speaker, std::shared_ptr<const SpokenLine> line, double start_s);
  /// The end time of the last line, or 0 if there is none.
  double end_s() const;

  /// Call this before each update of a speaker's actor. It eases the mouth and the line's
  /// expression in and out through `Controls::expressions`, then restores the caller's weights.
  void apply(int speaker, Actor& actor, double time_s);

  /// Eases from 0 to 1 while this speaker is talking. Use it to step or scale them forward.
  float forward(int speaker, double time_s) const;
  /// Eases from 0 to 1 while another speaker, not the narrator, is talking. Use it to dim them.
  float behind(int speaker, double time_s) const;

  /// The box fades in and out, and stays up between lines that follow closely.
  BoxState box(double time_s) const;
  /// The voices of all the lines, for `mix_sounds`.
  std::vector<SoundCue> sounds() const;

 private:
  struct Turn {
    int speaker = narrator;
    std::shared_ptr<const SpokenLine> line;
    double start_s = 0;
    double end_s = 0;  ///< When the line ends or is cut short.

    float presence(double time_s, float ease_s) const;
  };
  /// The caller's own weight for an expression, and the weight that `apply` replaced it with.
  struct SavedWeight {
    float own = 0, set = 0;
  };

  /// The turns that may be visible at a time.
  std::span<const Turn> turns_at(double time_s) const;

  std::vector<Turn> turns_;
  std::map<int, std::map<std::string, SavedWeight>> saved_weights_;
};

}  // namespace baolero
