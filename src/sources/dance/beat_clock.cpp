#include "baolero/dance/beat_clock.hpp"

#include <limits>
#include <utility>

#include "count_follower.hpp"
#include "grid_tracker.hpp"

namespace baolero {
namespace {

using dancing::bar_counts, dancing::CountFollower, dancing::TempoGrid;

/// A run of evenly spaced taps.
class Taps {
 public:
  static constexpr double longest_gap_s = 1.5;

  /// Returns the grid, once the run is long enough.
  std::optional<TempoGrid> add(double time_s) {
    constexpr double shortest_gap_s = 0.2;  // Any closer is a key that bounces or repeats.
    constexpr std::size_t remembered = 12;
    const double gap_s = time_s - std::exchange(pressed_s_, time_s);
    if (gap_s >= 0 && gap_s < shortest_gap_s) return std::nullopt;
    if (gap_s < 0 || gap_s > longest_gap_s) times_s_.clear();
    if (times_s_.size() > 1 &&
        std::abs((time_s - times_s_.back()) * line().counts_per_s - 1) > 0.25)
      times_s_ = {times_s_.back()};
    if (times_s_.size() < 2) forgotten_ = 0;
    if (times_s_.size() == remembered) {
      times_s_.erase(times_s_.begin());
      ++forgotten_;
    }
    times_s_.push_back(time_s);
    if (times_s_.size() < 3) return std::nullopt;
    const TempoGrid beats = line();
    scale_ = dancing::counts_per_beat(60 * beats.counts_per_s, times_s_.size() > 3 ? scale_ : 1);
    return TempoGrid{beats.time_s, scale_ * beats.count, scale_ * beats.counts_per_s};
  }

  /// Whether there was one tap and it is now too late for a second.
  bool was_lone(double now_s) const {
    return times_s_.size() == 1 && now_s - pressed_s_ > longest_gap_s;
  }

 private:
  /// By least squares.
  TempoGrid line() const {
    const auto count = static_cast<double>(times_s_.size());
    const double middle = (count - 1) / 2;
    double mean_s = 0;
    double slope_s = 0;
    for (std::size_t i = 0; i < times_s_.size(); ++i) {
      mean_s += times_s_[i] / count;
      slope_s += (i - middle) * (times_s_[i] - times_s_[0]) * 12 / (count * (count * count - 1));
    }
    return {mean_s, forgotten_ + middle, 1 / slope_s};
  }

  std::vector<double> times_s_;
  double forgotten_ = 0;
  double scale_ = 1;
  double pressed_s_ = std::numeric_limits<double>::lowest();
};

}  // namespace

struct BeatClock::State {
  dancing::GridTracker tracker;
  Taps taps;
  std::optional<TempoGrid> tapped;
  bool stopped_since_taps = false;

  double now_s = std::numeric_limits<double>::lowest();
  bool running = false;
  CountFollower count;
  float energy = 0;
};

BeatClock::BeatClock() : state_(std::make_unique<State>()) {}
BeatClock::BeatClock(BeatClock&&) noexcept = default;
BeatClock& BeatClock::operator=(BeatClock&&) noexcept = default;
BeatClock::~BeatClock() = default;

void BeatClock::hear(std::span<const float> samples, double heard_until_s) {
  State& state = *state_;
  const bool was_hushed = state.tracker.hushed();
  state.tracker.hear(samples, heard_until_s);
  if (!was_hushed && state.tracker.hushed()) state.stopped_since_taps = true;
  if (state.stopped_since_taps && !state.tracker.hushed()) state.tapped.reset();
}

void BeatClock::tap(double time_s) {
  State& state = *state_;
  if (!std::isfinite(time_s)) return;
  if (state.taps.was_lone(time_s)) state.tapped.reset();
  if (const auto grid = state.taps.add(time_s)) {
    state.tapped = grid;
    state.stopped_since_taps = false;
  }
}

std::optional<Pulse> BeatClock::at(double time_s) {
  constexpr float tapped_energy = 0.55f;
  constexpr double longest_step_s = 5;
  constexpr double settle_s = 0.3;
  State& state = *state_;
  if (!std::isfinite(time_s)) return std::nullopt;
  const double step_s = std::max(time_s - state.now_s, 0.);
  state.now_s = std::max(time_s, state.now_s);
  if (state.taps.was_lone(state.now_s)) state.tapped.reset();

  const std::optional<TempoGrid> heard = state.tracker.grid(state.now_s);
  const std::optional<TempoGrid> grid = state.tapped ? state.tapped : heard;
  const bool was_running = std::exchange(state.running, grid.has_value());
  if (!grid) return std::nullopt;

  const float energy = heard ? state.tracker.energy() : tapped_energy;
  CountFollower goal{grid->at(state.now_s), grid->counts_per_s};
  if (was_running && step_s < longest_step_s) {
    const double coasted = state.count.beat + step_s * goal.beats_per_s;
    goal.beat = coasted + std::remainder(goal.beat - coasted, bar_counts);
    state.count.advance(step_s, goal, settle_s);
    state.energy = std::lerp(state.energy, energy, catch_up(step_s, 0.7));
  } else {
    goal.beat += bar_counts * std::ceil((state.count.beat - goal.beat) / bar_counts);
    state.count = goal;
    state.energy = energy;
  }
  return Pulse{state.count.beat, static_cast<float>(60 * goal.beats_per_s), state.energy};
}

bool BeatClock::tapped() const { return state_->tapped.has_value(); }

}  // namespace baolero
