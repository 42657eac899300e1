#pragma once

#include "baolero/media/fft.hpp"
#include "baolero/music/lip_sync.hpp"

/// What is read from 32 ms of speech.
namespace baolero::music {

inline constexpr int voice_window = 768;
inline constexpr int voice_hop = listening_rate / 100;
/// Twice the window, so that the autocorrelation does not wrap round.
inline constexpr int voice_transform = 2 * voice_window;
inline constexpr float voice_bin_hz = static_cast<float>(listening_rate) / voice_transform;

/// Up to 8 kHz.
using VoicePowers = std::array<float, 512>;

struct VoiceFrame {
  VoicePowers powers{};  ///< With the noise taken away.
  VoicePowers noise{};
  float loudness_db = 0;     ///< Where vowels are, on no fixed scale.
  float above_noise_db = 0;  ///< Likewise there.
  bool hisses = false;
  float pitch_hz = 0;
  float periodicity = 0;  ///< Near 1 for a vowel, and near 0 for noise.
};

/// Takes the steady noise out of each spectrum, and finds the pitch of what is left.
class VoiceAnalyser {
 public:
  VoiceAnalyser();

  const VoiceFrame& next(std::span<const float, voice_window> samples);

 private:
  void follow_noise();
  void find_pitch();

  RealFft fft_{voice_transform};
  std::array<float, voice_window> taper_{};
  std::array<float, voice_window> taper_correlation_{};
  VoicePowers smoothed_{};
  std::array<VoicePowers, 8> minima_{};  ///< Each of half a second.
  VoicePowers older_minimum_{};          ///< Of all but the one being filled.
  std::size_t frames_ = 0;
  VoiceFrame frame_;
};

/// How like each vowel a voiced frame is, with a sum of 1. `formant_scale` is 1 for a man, and more
/// for a shorter vocal tract.
Visemes match_vowel(const VoiceFrame& frame, float formant_scale);

}  // namespace baolero::music
