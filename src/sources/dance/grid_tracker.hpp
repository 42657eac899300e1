#pragma once

#include "baolero/music/live_beats.hpp"

namespace baolero::dancing {

inline constexpr double bar_counts = 4;

/// A constant tempo that maps clock time to dance counts.
struct TempoGrid {
  double time_s = 0;
  double count = 0;  ///< At that time.
  double counts_per_s = 2;

  double at(double when_s) const { return count + (when_s - time_s) * counts_per_s; }
};

/// 2 for a tempo too slow to dance to, 0.5 for one too quick, and else 1. Near either limit it
/// stays as it was.
double counts_per_beat(double bpm, double before = 1);

/// Turns sound that comes late into a grid on the caller's clock, which reaches to the present.
class GridTracker {
 public:
  void hear(std::span<const float> samples, double heard_until_s);

  /// Nothing while there is no music, or when no sound has come for some seconds.
  std::optional<TempoGrid> grid(double now_s) const;
  float energy() const { return energy_; }
  /// Whether the room has fallen quiet since the last beat.
  bool hushed() const { return hushed_; }

 private:
  void keep_time(double block_s, double heard_until_s);
  void bridge(double gap_s);
  void take(const Beat& beat);
  void weigh_bar(int position, double count);

  LiveBeats beats_;
  double pushed_s_ = 0;
  double heard_until_s_ = 0;

  double offset_s_ = 0;    ///< From the samples' own clock to the caller's.
  double averaged_s_ = 0;  ///< How much sound that is the mean of.
  /// Of a run of blocks whose times disagree with the offset.
  struct Doubt {
    double since_s = 0;
    double sum_s = 0;
    int blocks = 0;
  } doubt_;

  TempoGrid grid_;
  double scale_ = 1;  ///< Counts to a beat.
  bool music_ = false, hushed_ = false;
  int agreeing_ = 0, straying_ = 0;  ///< Beats in a row that are on the grid, and off it.
  double since_beat_s_ = 0;
  double bar_shift_ = 0;
  int bar_votes_ = 0, bar_votes_needed_ = 0;
  double power_ = 0, music_power_ = 0;
  float energy_ = 0;
};

}  // namespace baolero::dancing
