#include "baolero/dance/sync.hpp"

#include <algorithm>

#include "baolero/animate/body_shape.hpp"
#include "baolero/animate/rhythm.hpp"
#include "baolero/animate/splice.hpp"
#include "baolero/core/filter.hpp"

namespace baolero {
namespace {

std::vector<double> beat_times(const Song& song) {
  return tabulate(song.beats.size(), [&](std::size_t i) { return song.beats[i].time_s; });
}

double usual_gap_s(std::span<const double> times_s) {
  return percentile(
      tabulate(times_s.size() - 1,
               [&](std::size_t i) { return static_cast<float>(times_s[i + 1] - times_s[i]); }),
      0.5f);
}

/// The times in half, single or double time, whichever has gaps nearest to `gap_s`.
std::vector<double> at_pace(std::span<const double> times_s, double gap_s) {
  const double step = std::exp2(std::round(std::log2(gap_s / usual_gap_s(times_s))));
  return tabulate(static_cast<std::size_t>((times_s.size() - 1) / step) + 1,
                  [&](std::size_t i) { return value_among(times_s, i * step); });
}

/// The beats from the first downbeat, counted on evenly through silences.
std::vector<double> unbroken_beats(const Song& song) {
  const std::vector<double> heard_s = beat_times(song);
  const std::size_t first = std::ranges::find(song.beats, 1, &Beat::position) - song.beats.begin();
  if (first + 2 > heard_s.size()) return {};
  const double gap_s = usual_gap_s(heard_s);
  const double bar_s = gap_s * song.beats_per_bar;
  std::vector times_s{std::fmod(heard_s[first], bar_s)};
  for (const double next_s : std::span(heard_s).subspan(first)) {
    const double last_s = times_s.back();
    const long steps = std::lround((next_s - last_s) / gap_s);
    for (long i = 1; i <= steps; ++i)
      times_s.push_back(std::lerp(last_s, next_s, static_cast<double>(i) / steps));
  }
  return times_s;
}

/// The times of each run of whole bars, from a downbeat to a downbeat or the last beat.
std::vector<std::vector<double>> whole_bars(const Song& song, double until_s) {
  std::vector<std::vector<double>> runs;
  bool running = false;
  for (const Beat& beat : song.beats) {
    if (beat.time_s > until_s) break;
    running = running && beat.time_s - runs.back().back() < 2 &&
              beat.position == 1 + std::ssize(runs.back()) % song.beats_per_bar;
    if (!running && beat.position != 1) continue;
    if (!std::exchange(running, true)) runs.emplace_back();
    runs.back().push_back(beat.time_s);
  }
  std::erase_if(runs, [&](const auto& run) { return std::ssize(run) <= song.beats_per_bar; });
  return runs;
}

bool is_danceable(const Move& move) {
  constexpr float least_energy = 0.1f;
  const auto& frames = move.motion.frames;
  const auto upright = [](const PerformanceFrame& frame) {
    return frame.pose.travel.y > -0.55f && (frame.pose.rotations[Bone::hips] * y_axis).y > 0.5f;
  };
  const auto grounded =
      std::ranges::count_if(frames, [](auto& frame) { return !is_airborne(frame); });
  return move.energy >= least_energy && upright(frames.front()) && upright(frames.back()) &&
         3 * grounded > std::ssize(frames);
}

void cut_bars(const Performance& performance, std::vector<double> beats_s, std::size_t bar,
              std::vector<Move>& moves) {
  constexpr double easy_beat_s = 0.56;
  if (beats_s.size() <= bar) return;
  if (bar != 3) beats_s = at_pace(beats_s, easy_beat_s);
  if (beats_s.size() <= bar) return;
  const std::vector<double> hits_s = hits_for(performance, beats_s);
  for (std::size_t first = 0; first + bar < beats_s.size();) {
    const std::size_t beats = first + 2 * bar < beats_s.size() ? 2 * bar : bar;
    const auto own_s = std::span(hits_s).subspan(first, beats + 1);
    first += beats;
    const double beat_s = (own_s.back() - own_s.front()) / beats;
    if (beat_s > 2 * easy_beat_s || beat_s < easy_beat_s / 2) continue;
    Move move{.beats = static_cast<int>(beats), .bpm = static_cast<float>(60 / beat_s)};
    const auto even_s = tabulate(own_s.size(), [&](std::size_t i) { return i * beat_s; });
    move.motion = centre(resample(warp(performance, own_s, even_s, even_s.back() + 0.1), 30));
    move.motion.clean = false;
    for (PerformanceFrame& frame : move.motion.frames) frame.accent = 0;
    measure_move(move);
    if (is_danceable(move)) moves.push_back(std::move(move));
  }
}

}  // namespace

Song song_from(Song song, double start_s) {
  std::erase_if(song.beats, [&](const Beat& beat) { return beat.time_s < start_s; });
  std::erase_if(song.sections, [&](const Section& section) { return section.end_s <= start_s; });
  for (Beat& beat : song.beats) beat.time_s -= start_s;
  for (Section& section : song.sections)
    section = {std::max(section.start_s - start_s, 0.), section.end_s - start_s, section.label,
               section.mood};
  song.duration_s = std::max(song.duration_s - start_s, 0.);
  return song;
}

void add_accents(Performance& performance, const Song& song, float gain, std::vector<float> base,
                 std::size_t first) {
  constexpr float half_s = 0.025f;
  constexpr float ease_s = 0.11f;
  auto& frames = performance.frames;
  base.resize(frames.size(), 1);
  const auto strengths =
      tabulate(song.beats.size(), [&](std::size_t i) { return song.beats[i].strength; });
  const auto usual = running_median(strengths, 1, 8);
  for (std::size_t i = 0; gain != 1 && i < song.beats.size(); ++i) {
    const Beat& beat = song.beats[i];
    // A strong beat is loud, and stands out from its neighbours or starts a bar.
    if (beat.energy < 0.3f || beat.strength < usual[i] * (beat.position == 1 ? 0.85f : 1.1f))
      continue;
    const auto from =
        static_cast<std::size_t>(std::max(beat.time_s - half_s - ease_s, 0.) * performance.fps);
    for (std::size_t t = std::max(from, first);
         t < first + frames.size() && t < (beat.time_s + half_s + ease_s) * performance.fps; ++t)
      frames[t - first].accent =
          std::max(frames[t - first].accent,
                   ramp(half_s + ease_s, half_s,
                        static_cast<float>(
                            std::abs(t / static_cast<double>(performance.fps) - beat.time_s))));
  }
  for (std::size_t t = 0; t < frames.size(); ++t) base[t] *= std::lerp(1.f, gain, frames[t].accent);
  scale_amplitude(performance, base);
}

Performance nudge_to_beats(const Performance& performance, const Song& song) {
  std::vector<double> beats_s = beat_times(song);
  if (beats_s.size() < 2) return performance;
  std::vector<double> hits_s = hits_for(performance, beats_s);
  // Beyond the beats, time goes on as it was.
  const double before_s = beats_s.front() - 1;
  const double after_s = beats_s.back() + 1;
  for (std::vector<double>* times_s : {&beats_s, &hits_s}) {
    times_s->insert(times_s->begin(), {before_s - 1, before_s});
    times_s->insert(times_s->end(), {after_s, after_s + 1});
  }
  return warp(performance, hits_s, beats_s, performance.duration_s());
}

std::optional<Performance> fit_to_tempo(const Performance& performance, const Song& song) {
  const std::vector<double> pulse_s = find_pulse(performance);
  std::vector<double> beats_s = unbroken_beats(song);
  if (pulse_s.size() < 2 || beats_s.size() < 2 || song.beats.size() < 5) return std::nullopt;
  beats_s = at_pace(beats_s, usual_gap_s(pulse_s));
  if (beats_s.size() < 2) return std::nullopt;
  std::vector<double> hits_s = hits_for(performance, pulse_s);
  const double duration_s = value_among(beats_s, place_among(hits_s, performance.duration_s()));
  // Whichever ends first goes on at its last pace.
  hits_s.resize(std::min(hits_s.size(), beats_s.size()));
  beats_s.resize(hits_s.size());
  return warp(performance, hits_s, beats_s, duration_s);
}

std::vector<Move> cut_moves(const Performance& performance, const Song& song) {
  std::vector<Move> moves;
  const auto runs = whole_bars(song, performance.duration_s());
  for (const std::vector<double>& run : runs) cut_bars(performance, run, song.beats_per_bar, moves);
  if (runs.empty()) cut_bars(performance, find_pulse(performance), 4, moves);
  return moves;
}

}  // namespace baolero
