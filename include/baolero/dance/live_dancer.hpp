#pragma once

#include <string_view>

#include "baolero/dance/beat_clock.hpp"
#include "baolero/dance/choreography.hpp"

namespace baolero {

/// The built-in moves that a gesture or key can trigger: wave, clap, cheer, jump, bow and shrug.
std::vector<Move> own_reactions();

/// Idles, dances to a live beat and plays moves on request, a frame at a time in constant memory.
/// The same calls with the same seed give the same dance.
class LiveDancer {
 public:
  /// `moves` must have at least one idle and one groove. It starts on the first idle's first frame.
  LiveDancer(std::vector<Move> moves, const ChoreographyOptions& options);
  LiveDancer(LiveDancer&&) noexcept;
  LiveDancer& operator=(LiveDancer&&) noexcept;
  ~LiveDancer();

  /// Plays a move once, from the next update, replacing any other. Requesting the move that is
  /// already playing does nothing. Returns false if no move has that name.
  bool request(std::string_view move_name);

  /// Advances one frame. `pulse` is the beat at the end of the step, and may start, stop or jump.
  PerformanceFrame update(double step_s, std::optional<Pulse> pulse);

  /// True while it dances or plays a request, and until it is back in an idle.
  bool busy() const;
  /// The move that is playing.
  const Move& move() const;

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace baolero
