#include "beat_filter.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace baolero::music {
namespace {

constexpr int phase_count = beat_lengths * (2 * shortest_beat + beat_lengths - 1) / 2;

float total_chance(std::span<const float> chances) {
  return std::reduce(chances.begin(), chances.end());
}

}  // namespace

BeatFilter::BeatFilter() {
  for (int i = 0; i < beat_lengths; ++i) chances_[i].assign(shortest_beat + i, 1.f / phase_count);
}

void BeatFilter::hear(float vote) {
  // No tempo or phase is ever ruled out, which is what lets a new song take over.
  constexpr float fresh_start = 1e-6f / phase_count;
  // Between a tempo and its double, the one nearer to 120 beats a minute is favoured.
  static const auto priors = [] {
    std::array<float, beat_lengths> made{};
    for (int i = 0; i < beat_lengths; ++i) {
      const float octaves = std::log2(25.f / static_cast<float>(shortest_beat + i));
      made[i] = std::exp(-0.5f * octaves * octaves / 25);
    }
    return made;
  }();
  const float belief = std::clamp(vote, 1e-7f, 0.999f);
  const float odds = 15 * belief / (1 - belief);

  std::array<float, beat_lengths> beginning{};
  const TempoChanges& changes = tempo_changes();
  for (int from = 0; from < beat_lengths; ++from)
    for (int to = 0; to < beat_lengths; ++to)
      beginning[to] += chances_[from].back() * changes[from][to];
  float total = 0;
  for (int i = 0; i < beat_lengths; ++i) {
    std::vector<float>& phases = chances_[i];
    std::ranges::copy_backward(std::span(phases).first(phases.size() - 1), phases.end());
    phases[0] = beginning[i];
    for (float& chance : phases) chance = (chance + fresh_start) * priors[i];
    for (int phase = 0; phase < struck_frames(shortest_beat + i); ++phase) phases[phase] *= odds;
    total += total_chance(phases);
  }
  const float scale = 1 / total;
  for (std::vector<float>& phases : chances_)
    for (float& chance : phases) chance *= scale;
}

float BeatFilter::chance_in(int frames) const {
  float sum = 0;
  for (const std::vector<float>& phases : chances_)
    sum += frames == 0 ? phases[0] : phases[phases.size() - frames];
  return sum;
}

int BeatFilter::beat_frames() const {
  return static_cast<int>(std::ranges::max_element(chances_, {}, total_chance)->size());
}

void BarFilter::advance(Vote heard) {
  constexpr float doubt = 0.02f;
  constexpr float slip = 1e-3f;
  constexpr float triple_time_odds = 0.9f;
  // Against the usual odds, or a song with many accents would pass for triple time.
  const float log_odds = std::log((heard.downbeat + doubt) / (heard.beat - heard.downbeat + doubt));
  const float downbeat_odds = std::exp(log_odds - usual_log_odds_.add(log_odds));
  for (int place = 0; place < place_count; ++place)
    chances_[place] *=
        (place_positions[place] == 1 ? downbeat_odds : 1) * (place >= 4 ? triple_time_odds : 1);
  const auto before = chances_;
  const float total = total_chance(before);
  for (int place = 0; place < place_count; ++place)
    chances_[following_places[place]] = before[place] / total + slip;
}

int BarFilter::position(int ahead) const {
  auto place = std::ranges::max_element(chances_) - chances_.begin();
  for (int i = 0; i < ahead; ++i) place = following_places[place];
  return place_positions[place];
}

}  // namespace baolero::music
