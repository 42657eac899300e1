#include "bars.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <utility>

namespace baolero::music {
namespace {

constexpr float impossible = -1e30f;
/// In nats: the price of a bar that is cut short or changes the metre. Several bars must agree.
constexpr float new_bar_cost = 20;
/// The most that one beat's length differs from the last one's, in frames.
constexpr int tempo_reach = 8;
constexpr int lanes = 48;  ///< The lengths, rounded up for the vectoriser.

/// Log likelihoods of the best chains that end in a beat, for each of its lengths.
using Scores = std::array<float, lanes>;
using PlaceScores = std::array<Scores, place_count>;
/// For each step in length, and each length that it leads to.
using StepScores = std::array<Scores, 2 * tempo_reach + 1>;

const StepScores& step_scores() {
  static const StepScores scores = [] {
    StepScores made{};
    for (int step = 0; step <= 2 * tempo_reach; ++step) {
      made[step].fill(impossible);
      for (int to = 0; to < beat_lengths; ++to)
        if (const int from = to + step - tempo_reach; from >= 0 && from < beat_lengths)
          made[step][to] = std::max(impossible, std::log(tempo_changes()[from][to]));
    }
    return made;
  }();
  return scores;
}

/// The log odds that a frame holds a downbeat, and another beat, against holding none.
std::array<float, 2> log_odds(Vote vote) {
  const float none = std::max(1 - vote.beat, 1e-7f) / 15;
  return {std::log(std::max(vote.downbeat, 1e-7f) / none),
          std::log(std::max(vote.beat - vote.downbeat, 1e-7f) / none)};
}

float place_change_score(int from, int to) {
  if (following_places[from] == to) return 0;
  return place_positions[to] == 1 ? -new_bar_cost : impossible;
}

/// From the chains that end at a frame, the best that lead to each beat that may begin there.
BAOLERO_WIDE PlaceScores begin_beats(const PlaceScores& ended, const StepScores& steps) {
  Scores any = ended[0];
  for (const Scores& scores : ended)
    for (int i = 0; i < lanes; ++i) any[i] = any[i] > scores[i] ? any[i] : scores[i];
  std::array<std::array<float, lanes + 2 * tempo_reach>, place_count> before{};
  for (int from = 0; from < place_count; ++from) {
    const int to = following_places[from];
    const float cut = place_positions[to] == 1 ? -new_bar_cost : impossible;
    for (int i = 0; i < lanes; ++i)
      before[to][tempo_reach + i] = std::max(ended[from][i], any[i] + cut);
  }
  PlaceScores begun;
  for (int place = 0; place < place_count; ++place) {
    for (int i = 0; i < lanes; ++i) {
      float best = impossible;
#pragma GCC unroll 17
      for (int step = 0; step <= 2 * tempo_reach; ++step) {
        const float score = before[place][i + step] + steps[step][i];
        best = best > score ? best : score;
      }
      begun[place][i] = best;
    }
  }
  return begun;
}

/// The best beat that ends at a frame, with `bonus(place, length)` added to each one's score.
std::pair<DecodedBeat, float> best_ending(const PlaceScores& ended, int frame, auto bonus) {
  std::pair<DecodedBeat, float> best{{}, -INFINITY};
  for (int place = 0; place < place_count; ++place)
    for (int i = 0; i < beat_lengths; ++i)
      if (const float score = ended[place][i] + bonus(place, i); score > best.second)
        best = {{frame - shortest_beat - i, shortest_beat + i, place}, score};
  return best;
}

/// Scores are kept by the frame at which a beat ends. One that began before frame 0 scores nothing.
std::vector<PlaceScores> score_chains(std::span<const Vote> votes,
                                      std::optional<DecodedBeat> first) {
  constexpr int most_struck = struck_frames(shortest_beat + beat_lengths - 1);
  std::vector<std::array<float, 2>> odds(votes.size() + most_struck);
  std::ranges::transform(votes, odds.begin(), log_odds);
  PlaceScores blank{};
  for (Scores& scores : blank) scores.fill(first ? impossible : 0);
  std::vector<PlaceScores> ended(votes.size() + shortest_beat + beat_lengths, blank);
  if (first) ended[first->frame + first->frames][first->place][first->frames - shortest_beat] = 0;

  for (std::size_t t = 0; t < votes.size(); ++t) {
    const PlaceScores begun = begin_beats(ended[t], step_scores());
    std::array<std::array<float, most_struck + 1>, 2> heard{};
    for (int kind = 0; kind < 2; ++kind)
      for (int i = 0; i < most_struck; ++i) heard[kind][i + 1] = heard[kind][i] + odds[t + i][kind];
    for (int i = 0; i < beat_lengths; ++i) {
      const int frames = shortest_beat + i;
      if (first && std::cmp_less_equal(t, first->frame)) break;
      for (int place = 0; place < place_count; ++place)
        ended[t + frames][place][i] =
            begun[place][i] + heard[place_positions[place] == 1 ? 0 : 1][struck_frames(frames)];
    }
  }
  return ended;
}

}  // namespace

const TempoChanges& tempo_changes() {
  static const TempoChanges changes = [] {
    constexpr float steadiness = 100;
    TempoChanges made{};
    for (int from = 0; from < beat_lengths; ++from) {
      for (int to = 0; to < beat_lengths; ++to) {
        const float nats = steadiness * std::abs(to - from) / (shortest_beat + from);
        made[from][to] = nats < 27 ? std::exp(-nats) : 0;
      }
      const float total = std::reduce(made[from].begin(), made[from].end());
      for (float& chance : made[from]) chance /= total;
    }
    return made;
  }();
  return changes;
}

std::vector<DecodedBeat> decode_bars(std::span<const Vote> votes,
                                     std::optional<DecodedBeat> first) {
  const std::vector<PlaceScores> ended = score_chains(votes, first);
  std::pair<DecodedBeat, float> last{{}, -INFINITY};
  const int count = static_cast<int>(votes.size());
  for (int end = count; end < std::ssize(ended); ++end) {
    const auto begun_in_time = [&](int, int i) {
      return end - shortest_beat - i < count ? 0 : impossible;
    };
    if (const auto best = best_ending(ended[end], end, begun_in_time); best.second > last.second)
      last = best;
  }
  // Only the chain that won is retraced, which is cheaper than noting every choice on the way.
  std::vector<DecodedBeat> pulses;
  // A song that begins on a beat has no attack to show for it, so that beat may fall just outside.
  constexpr int earliest_frame = -2;
  for (DecodedBeat pulse = last.first; pulse.frame >= earliest_frame;) {
    pulses.push_back({std::max(pulse.frame, 0), pulse.frames, pulse.place});
    if (pulse.frame <= (first ? first->frame : 0)) break;
    const int length = pulse.frames - shortest_beat;
    pulse = best_ending(ended[pulse.frame], pulse.frame, [&](int place, int i) {
              if (std::abs(i - length) > tempo_reach) return impossible;
              return step_scores()[i - length + tempo_reach][length] +
                     place_change_score(place, pulse.place);
            }).first;
  }
  std::ranges::reverse(pulses);
  return pulses;
}

}  // namespace baolero::music
