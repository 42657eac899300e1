#include "sound_converter.hpp"

#include <algorithm>
#include <cmath>

#include "baolero/core/limits.hpp"

namespace baolero::ffmpeg {
namespace {

void tame_samples(AVFrame& floats) {
  constexpr float loudest_sample = 8;
  const auto count = static_cast<std::size_t>(floats.ch_layout.nb_channels) * floats.nb_samples;
  for (float& sample : std::span(reinterpret_cast<float*>(floats.data[0]), count))
    sample = std::isfinite(sample) ? std::clamp(sample, -loudest_sample, loudest_sample) : 0;
}

}  // namespace

bool is_usable_sound(int channels, int rate_hz) {
  return channels >= 1 && channels <= limits::max_song_channels &&
         rate_hz >= limits::min_song_rate_hz && rate_hz <= limits::max_song_rate_hz;
}

/// The frame as interleaved floats, or null.
Owned<AVFrame> SoundConverter::unpack(const AVFrame& frame) const {
  if (!is_usable_sound(frame.ch_layout.nb_channels, frame.sample_rate)) return nullptr;
  // A second try sets the converter up anew, for a stream whose format changes on the way.
  for (int attempt = 0; attempt < 2; ++attempt) {
    Owned<AVFrame> floats(av_frame_alloc());
    floats->format = AV_SAMPLE_FMT_FLT;
    floats->sample_rate = frame.sample_rate;
    av_channel_layout_copy(&floats->ch_layout, &frame.ch_layout);
    if (swr_convert_frame(unpacker_.get(), floats.get(), &frame) >= 0) return floats;
    swr_close(unpacker_.get());
  }
  return nullptr;
}

bool SoundConverter::start_resampler(int from_hz) {
  source_rate_hz_ = from_hz;
  AVChannelLayout layout{};
  av_channel_layout_default(&layout, channels());
  swr_alloc_set_opts2(std::out_ptr(resampler_), &layout, AV_SAMPLE_FMT_FLT, rate_hz_, &layout,
                      AV_SAMPLE_FMT_FLT, from_hz, 0, nullptr);
  if (resampler_ && swr_init(resampler_.get()) < 0) resampler_.reset();
  return resampler_ != nullptr;
}

/// Adds to the block. No samples flush the resampler.
void SoundConverter::resample(std::span<const float> samples, std::vector<float>& block) {
  const std::size_t width = channels();
  const std::size_t had = block.size();
  const int count = static_cast<int>(samples.size() / width);
  const int room = std::max(1, swr_get_out_samples(resampler_.get(), count));
  block.resize(had + width * room);
  auto* to = reinterpret_cast<std::uint8_t*>(&block[had]);
  const auto* from = reinterpret_cast<const std::uint8_t*>(samples.data());
  const int made =
      swr_convert(resampler_.get(), &to, room, samples.empty() ? nullptr : &from, count);
  block.resize(had + width * std::max(0, made));
}

bool SoundConverter::convert(const AVFrame& frame, std::vector<float>& block) {
  block.clear();
  const Owned<AVFrame> floats = unpack(frame);
  if (!floats) return false;
  if (frame.sample_rate != source_rate_hz_) flush(block);
  if (!resampler_ && !start_resampler(frame.sample_rate)) return false;
  tame_samples(*floats);
  if (channels_ == Channels::mono)
    downmix_.mix(*floats, mixed_);
  else
    stereo_mix_.mix(*floats, mixed_);
  resample(mixed_, block);
  return true;
}

void SoundConverter::flush(std::vector<float>& block) {
  if (resampler_) resample({}, block);
  resampler_.reset();
}

double SoundConverter::held_s() const {
  return resampler_ ? static_cast<double>(swr_get_delay(resampler_.get(), rate_hz_)) / rate_hz_ : 0;
}

void SoundConverter::stretch(double extra_s, double over_s) {
  if (!resampler_) return;
  swr_set_compensation(resampler_.get(), static_cast<int>(std::lround(extra_s * rate_hz_)),
                       static_cast<int>(std::lround(over_s * rate_hz_)));
}

}  // namespace baolero::ffmpeg
