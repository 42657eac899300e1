#include "baolero/music/live_beats.hpp"

#include <algorithm>
#include <cstdint>

#include "beat_filter.hpp"
#include "onsets.hpp"
#include "spectrum.hpp"
#include "tcn.hpp"

namespace baolero {

using namespace music;

struct LiveBeats::State {
  /// A frame is whole 32 ms after its centre, so the second after it is the first still to come.
  static constexpr int lead_frames = 2;
  static constexpr std::int64_t long_ago = -1000;

  /// Each sample is written twice, a window apart, so that the latest window is always in one
  /// piece.
  std::array<float, std::size_t{2} * window_samples> ring{};
  std::int64_t sample_count = 0;
  float hop_power = 0;
  float loudest_rms = 0;

  Spectrum spectrum;
  FluxVoter flux;
  CausalTcn tcn;
  BeatFilter beats;
  BarFilter bars;
  PauseFinder pauses;
  RunningMean pause_share{250};
  RunningMean loudness{25};
  float loudest = 1e-9f;

  std::int64_t frame = 0;
  std::int64_t audible_frame = long_ago;
  std::int64_t beat_frame = long_ago;  ///< Of the latest beat, whether or not it was music.
  int beats_weighed = 0;
  Vote around_beat;  ///< Summed over the frames near that beat.
  float peak_at_beat = 0;
  float strength = 0;
  std::optional<Beat> told;  ///< That beat, if it was music.
  double beat_length_s = 0.5;

  double now_s() const { return static_cast<double>(sample_count) / listening_rate; }

  bool is_beat_due() const {
    const float coming = beats.chance_in(lead_frames);
    return beats.chance_in(0) + beats.chance_in(1) + coming > 0.2f &&
           coming >= beats.chance_in(lead_frames + 1) &&
           static_cast<float>(frame + lead_frames - beat_frame) > 0.4f * beats.beat_frames();
  }

  /// Weighs the beat before, which has been heard by now, and begins the next.
  void begin_beat() {
    if (beat_frame != long_ago) {
      beats_weighed = std::min(beats_weighed + 1, 7);
      strength += (peak_at_beat - strength) / static_cast<float>(beats_weighed + 1);
      bars.advance(around_beat);
    }
    // The filter knows a length to a frame. The mean of those that agree with it is finer.
    const double likeliest_s = static_cast<double>(beats.beat_frames()) / frames_per_s;
    const bool steady = std::abs(likeliest_s - beat_length_s) < 1.5 / frames_per_s;
    beat_length_s = std::lerp(beat_length_s, likeliest_s, steady ? 0.25 : 1.);
    beat_frame = frame + lead_frames;
    around_beat = {};
    peak_at_beat = 0;
  }

  std::optional<Beat> hear_frame() {
    constexpr float fading = 0.999f;  // Halves in 14 seconds.
    loudest_rms = std::max({fading * loudest_rms, std::sqrt(hop_power / hop_samples), 1e-9f});
    hop_power = 0;
    const auto window = std::span(ring).subspan(sample_count % window_samples);
    const Frame heard = spectrum.next(window.first<window_samples>(), boost_for(loudest_rms));
    const Vote vote = tcn.next(heard);
    const float onset = (vote.beat + flux.next(heard)) / 2;
    beats.hear(onset);
    const float least = least_strength(pause_share.add(pauses.next(heard)));
    const float loud = loudness.add(loudness_of(heard.magnitudes));
    loudest = std::max({fading * loudest, loud, 1e-9f});
    if (is_audible(heard)) audible_frame = frame;

    const bool due = is_beat_due();
    if (due) begin_beat();
    if (frame - beat_frame <= 2) {
      around_beat.beat += std::max(vote.beat, vote.downbeat);
      around_beat.downbeat += vote.downbeat;
      peak_at_beat = std::max(peak_at_beat, onset);
    }
    const bool lost = frame - beat_frame > std::int64_t{2} * (shortest_beat + beat_lengths);
    if (due || lost || frame - audible_frame > frames_per_s) told.reset();
    if (due && strength > least && frame - audible_frame <= frames_per_s)
      told = {static_cast<double>(beat_frame) / frames_per_s, bars.position(), strength,
              loud / loudest};
    ++frame;
    return due ? told : std::nullopt;
  }
};

LiveBeats::LiveBeats() : state_(std::make_unique<State>()) {}

std::vector<Beat> LiveBeats::push(std::span<const float> samples) {
  State& state = *state_;
  std::vector<Beat> due;
  for (const float given : samples) {
    const float sample = sane_sample(given);
    const std::size_t at = state.sample_count++ % window_samples;
    state.ring[at] = state.ring[at + window_samples] = sample;
    state.hop_power += sample * sample;
    if (state.sample_count < state.frame * hop_samples + window_samples / 2) continue;
    if (const auto beat = state.hear_frame()) due.push_back(*beat);
  }
  return due;
}

std::optional<Beat> LiveBeats::next_beat() const {
  const State& state = *state_;
  if (!state.told) return std::nullopt;
  Beat beat = *state.told;
  int ahead = 0;
  for (; beat.time_s <= state.now_s(); ++ahead) beat.time_s += state.beat_length_s;
  beat.position = state.bars.position(ahead);
  return beat;
}

float LiveBeats::tempo_bpm() const {
  return state_->told ? static_cast<float>(60 / state_->beat_length_s) : 0;
}

}  // namespace baolero
