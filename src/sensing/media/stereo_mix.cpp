#include "stereo_mix.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <numbers>
#include <span>

#include "baolero/core/limits.hpp"

namespace baolero::ffmpeg {
namespace {

/// The centre and the surround channels are mixed in at -3 dB, as in ITU-R BS.775.
constexpr double side_channel_level = std::numbers::sqrt2 / 2;

/// The limiter's ceiling is 2 dB under full scale, as resampling and encoding raise some peaks.
constexpr float limiter_ceiling = 0.8f;
/// How long its gain would take to fall from 1 to 0, and to rise again.
constexpr float limiter_attack_s = 0.005f;
constexpr float limiter_release_s = 2;

std::uint64_t mask_of(const AVChannelLayout& layout) {
  return av_channel_layout_subset(&layout, std::numeric_limits<std::uint64_t>::max());
}

}  // namespace

void StereoMix::weigh_channels(const AVChannelLayout& layout) {
  const int count = layout.nb_channels;
  channel_mask_ = mask_of(layout);
  weights_.assign(count, {1, 1});
  if (count == 2) weights_ = {{1, 0}, {0, 1}};
  if (count <= 2) return;

  AVChannelLayout usual{};
  av_channel_layout_default(&usual, count);
  const AVChannelLayout& known = layout.order == AV_CHANNEL_ORDER_UNSPEC ? usual : layout;
  AVChannelLayout stereo{};
  av_channel_layout_default(&stereo, 2);
  constexpr std::ptrdiff_t stride = limits::max_song_channels;
  std::vector<double> matrix(stride * stride);
  swr_build_matrix2(&known, &stereo, side_channel_level, side_channel_level, 0,
                    std::numeric_limits<int>::max(), 1, matrix.data(), stride,
                    AV_MATRIX_ENCODING_NONE, nullptr);
  for (int c = 0; c < count; ++c) {
    weights_[c] = {static_cast<float>(matrix[c]), static_cast<float>(matrix[stride + c])};
    // A channel that FFmpeg has no place for is heard in the middle. Only the LFE is left out.
    if (matrix[c] == 0 && matrix[stride + c] == 0 &&
        av_channel_layout_channel_from_index(&known, c) != AV_CHAN_LOW_FREQUENCY)
      weights_[c].fill(side_channel_level);
  }
}

void StereoMix::limit(std::vector<float>& stereo, int rate_hz) {
  const float fall = 1 / (limiter_attack_s * static_cast<float>(rate_hz));
  const float rise = 1 / (limiter_release_s * static_cast<float>(rate_hz));
  // Going backwards first lets the gain start to fall ahead of each peak.
  std::vector<float> most_gains(stereo.size() / 2);
  float most_gain = 1;
  for (std::size_t i = most_gains.size(); i-- > 0;) {
    const float peak =
        std::max({limiter_ceiling, std::abs(stereo[2 * i]), std::abs(stereo[2 * i + 1])});
    most_gains[i] = most_gain = std::min(most_gain + fall, limiter_ceiling / peak);
  }
  for (std::size_t i = 0; i < most_gains.size(); ++i) {
    gain_ = std::min(gain_ + rise, most_gains[i]);
    stereo[2 * i] *= gain_;
    stereo[2 * i + 1] *= gain_;
  }
}

void StereoMix::mix(const AVFrame& frame, std::vector<float>& stereo) {
  const std::size_t count = frame.ch_layout.nb_channels;
  const std::size_t length = frame.nb_samples;
  const std::span samples(reinterpret_cast<const float*>(frame.data[0]), count * length);
  if (weights_.size() != count || channel_mask_ != mask_of(frame.ch_layout))
    weigh_channels(frame.ch_layout);
  stereo.assign(2 * length, 0);
  for (std::size_t i = 0; i < length; ++i) {
    for (std::size_t c = 0; c < count; ++c) {
      stereo[2 * i] += weights_[c][0] * samples[i * count + c];
      stereo[2 * i + 1] += weights_[c][1] * samples[i * count + c];
    }
  }
  if (count > 2) limit(stereo, frame.sample_rate);
}

}  // namespace baolero::ffmpeg
