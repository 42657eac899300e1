#include "live_timeline.hpp"

#include <algorithm>
#include <cmath>

namespace baolero::ffmpeg {
namespace {

/// Blocks of sound join end to end until their times slip by this much, so jitter does not click.
constexpr int max_slip_samples = SoundReader::sample_rate / 20;
/// Neither track waits longer for the other, which would keep it off the disk.
constexpr int max_lag_samples = SoundReader::sample_rate / 2;

}  // namespace

double LiveTimeline::since_start_s(double time_s) {
  if (!start_s_) start_s_ = std::round(time_s * format_.fps) / format_.fps;
  return time_s - *start_s_;
}

int LiveTimeline::add_picture(const Image& picture, double time_s) {
  if (!std::isfinite(time_s) || picture.size != format_.size) return AVERROR(EINVAL);
  const std::int64_t index = std::llround(since_start_s(time_s) * format_.fps);
  // The first picture also covers any sound that came before it.
  int code = muxer_->frames() == 0 ? muxer_->add_picture(picture, 0) : 0;
  if (code >= 0 && index >= muxer_->frames()) code = muxer_->add_picture(picture, index);
  if (code < 0 || !muxer_->has_sound()) return code;
  return add_silence_until(muxer_->samples_due() - max_lag_samples);
}

int LiveTimeline::append(std::span<const float> block) {
  pending_.insert(pending_.end(), block.begin(), block.end());
  const std::size_t length = muxer_->block_samples();
  std::span<const float> rest = pending_;
  int code = 0;
  for (; code >= 0 && rest.size() >= length; rest = rest.subspan(length))
    code = muxer_->add_sound(rest.first(length), rest.first(length));
  pending_.erase(pending_.begin(), pending_.end() - std::ssize(rest));
  return code;
}

int LiveTimeline::add_silence_until(std::int64_t sample) {
  int code = 0;
  while (code >= 0 && samples() < sample)
    code = append(
        std::vector<float>(std::min<std::int64_t>(sample - samples(), muxer_->block_samples())));
  return code;
}

int LiveTimeline::add_sound(std::span<const float> mono, double time_s) {
  if (!std::isfinite(time_s)) return AVERROR(EINVAL);
  const std::int64_t start = std::llround(since_start_s(time_s) * SoundReader::sample_rate);
  if (!muxer_->has_sound() || mono.empty()) return 0;
  const Owned<AVFrame> frame(av_frame_alloc());
  frame->format = AV_SAMPLE_FMT_FLT;
  frame->sample_rate = sound_rate_;
  frame->nb_samples = static_cast<int>(mono.size());
  av_channel_layout_default(&frame->ch_layout, 1);
  frame->data[0] = reinterpret_cast<std::uint8_t*>(const_cast<float*>(mono.data()));
  std::vector<float> block;
  if (!resampler_.convert(*frame, block)) return AVERROR(EINVAL);

  const bool slipped = samples() == 0 || std::abs(start - samples()) > max_slip_samples;
  int code = slipped ? add_silence_until(start) : 0;
  const std::int64_t overlap = slipped ? std::min(samples() - start, std::ssize(block)) : 0;
  if (code >= 0) code = append(std::span(block).subspan(overlap));
  // A fragment of MP4 then ends without them, so that the next picture fills the gap.
  const bool pictures_stalled =
      muxer_->frames() > 0 && samples() > muxer_->samples_due() + max_lag_samples;
  return code >= 0 && pictures_stalled ? muxer_->drain() : code;
}

int LiveTimeline::finish() {
  // No player opens a video without a picture.
  int code = muxer_->frames() == 0 ? muxer_->add_picture(Image(format_.size), 0) : 0;
  if (code >= 0 && muxer_->has_sound()) code = add_silence_until(muxer_->samples_due());
  return code < 0 || pending_.empty() ? code : muxer_->add_sound(pending_, pending_);
}

}  // namespace baolero::ffmpeg
