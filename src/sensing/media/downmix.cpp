#include "downmix.hpp"

#include <algorithm>
#include <cmath>
#include <span>

namespace baolero::ffmpeg {

void Downmix::mix(const AVFrame& frame, std::vector<float>& mono) {
  const std::size_t count = frame.ch_layout.nb_channels;
  const std::size_t length = frame.nb_samples;
  const std::span samples(reinterpret_cast<const float*>(frame.data[0]), count * length);

  const bool fresh = channels_.size() != count;
  if (fresh) channels_.assign(count, {});
  const float kept = std::exp(-static_cast<float>(length) / static_cast<float>(frame.sample_rate));
  const auto follow = [&](float& sum, std::size_t a, std::size_t b) {
    float added = 0;
    for (std::size_t i = 0; i < samples.size(); i += count)
      added += samples[i + a] * samples[i + b];
    sum = kept * sum + added;
  };
  for (std::size_t c = 0; c < count; ++c) follow(channels_[c].power, c, c);
  const auto lead = std::ranges::max_element(channels_, {}, &Channel::power);
  const auto sounds = [&](const Channel& channel) { return channel.power >= 1e-3f * lead->power; };
  const auto sounding = static_cast<float>(std::ranges::count_if(channels_, sounds));

  mono.assign(length, 0);
  for (std::size_t c = 0; c < count; ++c) {
    Channel& channel = channels_[c];
    follow(channel.agreement, c, lead - channels_.begin());
    // Only a clear correlation changes a sign, so that wide stereo does not flap.
    if (std::abs(channel.agreement) > 0.6f * std::sqrt(channel.power) * std::sqrt(lead->power))
      channel.sign = std::copysign(1.f, channel.agreement * lead->sign);
    // The weight glides through the block, as a jump would click like a beat.
    const float wanted = channel.sign / sounding;
    const float from = fresh ? wanted : channel.weight;
    const float step = (wanted - from) / static_cast<float>(length);
    for (std::size_t i = 0; i < length; ++i)
      mono[i] += (from + step * static_cast<float>(i)) * samples[i * count + c];
    channel.weight = wanted;
  }
}

}  // namespace baolero::ffmpeg
