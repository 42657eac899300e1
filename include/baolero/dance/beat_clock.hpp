#pragma once

#include <memory>
#include <optional>
#include <span>

namespace baolero {

/// The beat position, tempo and energy of live music at one moment.
struct Pulse {
  /// A continuous count that never decreases. Integers are beats, and multiples of 4 are downbeats.
  double beat = 0;
  float bpm = 120;
  float energy = 0.5f;  ///< From 0 to 1.
};

/// Keeps time with the music in a room, or with a tapped key. All times are on the caller's clock.
/// A tempo outside about 62 to 170 beats a minute is counted in double or half time.
class BeatClock {
 public:
  BeatClock();
  BeatClock(BeatClock&&) noexcept;
  BeatClock& operator=(BeatClock&&) noexcept;
  ~BeatClock();

  /// Takes mono samples at `listening_rate`, and the time at which the last of them sounded in the
  /// room. That time may jitter, and may leap when samples were lost.
  void hear(std::span<const float> samples, double heard_until_s);

  /// Three or more steady taps set the tempo and phase; the first is a downbeat. They override the
  /// detected beat until the music restarts, or until a lone tap with no other within 1.5 s.
  void tap(double time_s);

  /// The beat at a time, or nothing while there is no music and no tapped tempo. A time earlier
  /// than the previous call's is treated as equal to it.
  std::optional<Pulse> at(double time_s);

  /// Whether the beat currently comes from taps instead of the sound.
  bool tapped() const;

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace baolero
