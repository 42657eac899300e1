#include "baolero/music/lip_sync.hpp"

#include <algorithm>

#include "baolero/core/math.hpp"
#include "onsets.hpp"
#include "voice.hpp"

namespace baolero {

using namespace music;

namespace {

constexpr float voice_hop_s = static_cast<float>(voice_hop) / listening_rate;

/// The share of the way to a goal that one hop covers.
float hop_share(float half_life_s) { return 1 - std::exp2(-voice_hop_s / half_life_s); }

/// A knock rings like a voice, but has died away by the end of the window.
bool dies_away(std::span<const float, voice_window> samples) {
  std::array<float, 2> halves{};
  for (std::size_t i = 0; i < voice_window; ++i)
    halves[2 * i / voice_window] += samples[i] * samples[i];
  return halves[1] < 0.25f * halves[0];
}

/// No voice stays as near to twice the frequency of the mains as a buzz does.
bool is_mains(float pitch_hz) {
  return std::abs(pitch_hz - 100) < 0.7f || std::abs(pitch_hz - 120) < 0.7f;
}

}  // namespace

struct LipSync::State {
  std::array<float, voice_window> window{};
  std::size_t filled = 0;
  float rumble = 0;
  VoiceAnalyser analyser;

  int voiced_hops = 0, hiss_hops = 0, mains_hops = 0;
  int grace_hops = 0;  ///< For so long yet, a rough sound still counts as the voice.
  float last_pitch_hz = 0;
  RunningMean pitch_octaves{150};
  float speech_db = -200;    ///< Of the loudest syllables lately.
  float syllable_db = -200;  ///< Of the latest one.

  float open = 0;
  Visemes vowel{};
  Visemes mouth{};

  bool is_voiced(const VoiceFrame& frame) {
    const bool speaking = grace_hops > 0;
    const bool audible = frame.above_noise_db > (speaking ? 0 : 3);
    const bool periodic = audible && frame.periodicity > (speaking ? 0.35f : 0.48f);
    const bool steady = std::abs(frame.pitch_hz - last_pitch_hz) < 0.12f * last_pitch_hz;
    last_pitch_hz = frame.pitch_hz;
    mains_hops = std::clamp(mains_hops + (periodic && is_mains(frame.pitch_hz) ? 1 : -1), 0, 60);
    if (!periodic || mains_hops > 20 || (!speaking && dies_away(window)))
      voiced_hops = 0;
    else
      voiced_hops = steady || speaking ? std::min(voiced_hops + 1, 2) : 1;
    grace_hops = audible ? std::max(grace_hops - 1, 0) : 0;
    if (voiced_hops == 2) grace_hops = 5;
    return voiced_hops == 2;
  }

  void hear_vowel(const VoiceFrame& frame) {
    // The level sinks only during speech, so that a long pause does not magnify a murmur.
    // It sinks faster from far above, as after a shout.
    const float sink_db_s = 4 + 1.5f * std::max(speech_db - frame.loudness_db - 12, 0.f);
    speech_db = std::max(speech_db - sink_db_s * voice_hop_s, frame.loudness_db);
    // Higher voices come from shorter vocal tracts.
    const float octaves = pitch_octaves.add(std::log2(frame.pitch_hz / 120));
    const Visemes heard = match_vowel(frame, std::clamp(std::exp2(0.28f * octaves), 0.97f, 1.35f));
    // A mouth that is nearly shut can change its shape unseen.
    const float share = std::lerp(1.f, hop_share(0.025f), ramp(0.05f, 0.4f, open));
    for (std::size_t i = 0; i < vowel.size(); ++i) vowel[i] = std::lerp(vowel[i], heard[i], share);
  }

  void hear_hop() {
    constexpr float hiss_opening = 0.1f;
    const VoiceFrame& frame = analyser.next(window);
    if (is_voiced(frame)) hear_vowel(frame);
    syllable_db = std::max(syllable_db - 30 * voice_hop_s, -200.f);
    float goal = 0;
    if (grace_hops > 0) {
      syllable_db = std::max(syllable_db, frame.loudness_db);
      goal = ramp(-32, -4, frame.loudness_db - speech_db) *
             ramp(-17, -2, frame.loudness_db - syllable_db);
    }
    hiss_hops = frame.hisses ? std::min(hiss_hops + 1, 100) : 0;
    if (hiss_hops > 5 && goal < hiss_opening) {
      goal = hiss_opening;
      if (open < 2 * hiss_opening) vowel = {0, 1, 0, 0, 0};
    }
    open = std::lerp(open, goal, hop_share(goal > open ? 0.009f : 0.018f));
    if (open < 1e-3f) open = 0;

    // Squares favour the likeliest vowel, since an even mix of five looks like none.
    float sum = 1e-6f;
    for (const float share : vowel) sum += share * share;
    for (std::size_t i = 0; i < vowel.size(); ++i) mouth[i] = open * vowel[i] * vowel[i] / sum;
  }
};

LipSync::LipSync() : state_(std::make_unique<State>()) {}

void LipSync::push(std::span<const float> samples) {
  constexpr float rumble_rate = 2 * pi * 60 / listening_rate;
  State& state = *state_;
  for (const float given : samples) {
    const float sample = sane_sample(given) - state.rumble;
    state.rumble = RunningMean::settled(state.rumble + rumble_rate * sample);
    state.window[state.filled++] = sample;
    if (state.filled < voice_window) continue;
    state.hear_hop();
    std::ranges::copy(std::span(state.window).subspan(voice_hop), state.window.begin());
    state.filled -= voice_hop;
  }
}

Visemes LipSync::mouth() const { return state_->mouth; }

}  // namespace baolero
