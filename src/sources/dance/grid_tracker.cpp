#include "grid_tracker.hpp"

#include "baolero/core/math.hpp"
#include "count_follower.hpp"

namespace baolero::dancing {
namespace {

/// The count goes on for so long through lost samples, or through sound with no clear beat.
constexpr double longest_coast_s = 3;

}  // namespace

double counts_per_beat(double bpm, double before) {
  if (bpm < (before > 1 ? 66 : 62)) return 2;
  return bpm > (before < 1 ? 162 : 170) ? 0.5 : 1;
}

void GridTracker::hear(std::span<const float> samples, double heard_until_s) {
  if (samples.empty() || !std::isfinite(heard_until_s)) return;
  const double block_s = static_cast<double>(samples.size()) / listening_rate;
  keep_time(block_s, heard_until_s);
  heard_until_s_ = heard_until_s;
  pushed_s_ += block_s;
  since_beat_s_ += block_s;

  double power = 0;
  for (const double sample : samples) power += std::abs(sample) < 1000 ? sample * sample : 0;
  power_ = std::lerp(power_, power / samples.size() + 1e-14, catch_up(block_s, 0.1));
  if (music_) music_power_ = std::lerp(music_power_, power_, catch_up(block_s, 4));

  for (const Beat& beat : beats_.push(samples))
    if (doubt_.blocks == 0) take(beat);
  const bool quiet = power_ < 0.03 * music_power_ && !beats_.next_beat();
  hushed_ = hushed_ || quiet;
  if (quiet || since_beat_s_ > longest_coast_s) {
    music_ = false;
    agreeing_ = 0;
  }
}

std::optional<TempoGrid> GridTracker::grid(double now_s) const {
  if (!music_ || now_s - heard_until_s_ > longest_coast_s) return std::nullopt;
  return grid_;
}

/// The samples are the steadier clock, so the caller's times only nudge the offset between the two.
/// A leap must last, since blocks that were held up come in a burst and then are on time again.
void GridTracker::keep_time(double block_s, double heard_until_s) {
  constexpr double most_jitter_s = 0.07;
  constexpr double patience_s = 0.25;
  constexpr double memory_s = 2;
  const double late_s = heard_until_s - (pushed_s_ + block_s + offset_s_);
  if (averaged_s_ == 0 || std::abs(late_s) < most_jitter_s) {
    doubt_ = {};
    averaged_s_ = std::min(averaged_s_, memory_s) + block_s;
    offset_s_ += late_s * block_s / averaged_s_;
    return;
  }
  if (doubt_.blocks++ == 0) doubt_.since_s = heard_until_s;
  doubt_.sum_s += late_s;
  if (std::abs(heard_until_s - doubt_.since_s) < patience_s) return;
  bridge(doubt_.sum_s / doubt_.blocks);
  doubt_ = {};
  averaged_s_ = patience_s;
}

/// Silence in place of lost samples keeps the tracker in step with the music.
void GridTracker::bridge(double gap_s) {
  if (gap_s > 0 && gap_s < longest_coast_s) {
    beats_.push(std::vector<float>(std::lround(gap_s * listening_rate)));
    pushed_s_ += gap_s;
    since_beat_s_ = 0;
    return;
  }
  offset_s_ += gap_s;
  if (std::abs(gap_s) >= longest_coast_s) since_beat_s_ = longest_coast_s;
}

void GridTracker::take(const Beat& beat) {
  constexpr int beats_to_start = 2;
  constexpr int beats_to_change = 3;
  constexpr double early_s = 0.01;  // As the tracker is on our own tunes, on average.
  const double bpm = beats_.tempo_bpm();
  if (bpm == 0) return;
  since_beat_s_ = 0;
  const double time_s = beat.time_s + early_s + offset_s_;
  const double scale = counts_per_beat(bpm, scale_);
  const double expected = grid_.at(time_s);
  const double count = std::round(expected / scale) * scale;
  const TempoGrid heard{time_s, count, scale * bpm / 60};

  if (std::abs(count - expected) < 0.2 * scale &&
      std::abs(heard.counts_per_s / grid_.counts_per_s - 1) < 0.1) {
    grid_ = {time_s, std::lerp(expected, count, 0.6), heard.counts_per_s};
    straying_ = 0;
    agreeing_ = std::min(agreeing_ + 1, beats_to_start);
  } else if (!music_ || ++straying_ == beats_to_change) {
    grid_ = heard;
    straying_ = agreeing_ = bar_votes_ = 0;
  } else {
    return;
  }
  scale_ = scale;
  weigh_bar(beat.position, count);
  if (!music_ && agreeing_ == beats_to_start) {
    music_ = true;
    hushed_ = false;
    music_power_ = power_;
  }
  // A microphone's gain says nothing, so hard and quick beats stand in for loud ones.
  const float drive = 0.6f * ramp(0.2f, 0.7f, beat.strength) + 0.4f * ramp(70, 150, bpm);
  energy_ = std::clamp(beat.energy, 0.f, 1.f) * std::lerp(0.4f, 1.f, drive);
}

/// To move the bar line takes the dance off the beat for a moment, and the tracker is often wrong
/// about it. So it must insist, and for longer each time.
void GridTracker::weigh_bar(int position, double count) {
  const double bar = bar_counts * std::min(scale_, 1.);
  const double ahead = (position - 1) * scale_ - count;
  const double shift = ahead - bar * std::ceil(ahead / bar - 0.5);
  bar_votes_ = shift == bar_shift_ && shift != 0 ? bar_votes_ + 1 : 0;
  bar_shift_ = shift;
  if (music_ && bar_votes_ < bar_votes_needed_) return;
  grid_.count += shift;
  bar_votes_ = 0;
  bar_votes_needed_ = music_ ? 48 : 12;
}

}  // namespace baolero::dancing
