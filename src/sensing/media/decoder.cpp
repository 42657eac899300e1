#include "decoder.hpp"

#include <algorithm>
#include <cmath>
#include <span>

#include "baolero/core/limits.hpp"

namespace baolero::ffmpeg {
namespace {

double total_duration_s(std::span<const Segment> segments) {
  double total_s = 0;
  for (const Segment& segment : segments) total_s += segment.duration_s;
  return total_s;
}

/// The timestamp of the first sound or the first picture, whichever is earlier.
double earliest_start_s(const Container& container) {
  const auto sound_s = container.start_s(AVMEDIA_TYPE_AUDIO);
  const double pictures_s = container.start_s(AVMEDIA_TYPE_VIDEO).value_or(sound_s.value_or(0));
  return std::min(pictures_s, sound_s.value_or(pictures_s));
}

}  // namespace

Decoder::Decoder(std::filesystem::path path, AVMediaType type, std::vector<Segment> segments)
    : path_(std::move(path)), type_(type), segments_(std::move(segments)) {}

Result<Decoder> Decoder::open(const std::filesystem::path& path, AVMediaType type) {
  auto container = Container::open(path, type);
  if (!container) return std::unexpected(container.error());
  auto segments = find_segments(path, *container);
  if (!segments) return std::unexpected(segments.error());
  if (segments->size() > 1) container = Container::open(path, type, segments->front().bytes);
  if (!container) return std::unexpected(container.error());

  Decoder decoder(path, type, std::move(*segments));
  if (container->main_stream(AVMEDIA_TYPE_VIDEO))
    decoder.lead_in_s_ =
        container->start_s(AVMEDIA_TYPE_VIDEO).value_or(0) - earliest_start_s(*container);
  decoder.enter_segment(0, std::move(*container));
  if (!decoder.stream_) decoder.next_segment();
  return decoder;
}

void Decoder::enter_segment(std::size_t index, Container container) {
  container_ = std::make_unique<Container>(std::move(container));
  segment_ = index;
  stream_ = container_->main_stream(type_);
  for (AVStream* stream : container_->streams())
    if (stream != stream_) stream->discard = AVDISCARD_ALL;
  origin_s_ = earliest_start_s(*container_) + lead_in_s_ -
              total_duration_s(std::span(segments_).first(index));
  drained_ = false;
}

/// Moves to the next segment that has a stream of the type. With none, it stays where it is.
bool Decoder::next_segment() {
  for (std::size_t index = segment_ + 1; index < segments_.size(); ++index) {
    if (!segments_[index].has(type_)) continue;
    auto container = Container::open(path_, type_, segments_[index].bytes);
    if (container && container->main_stream(type_)) {
      enter_segment(index, std::move(*container));
      return true;
    }
    met_damage_ = true;
  }
  return false;
}

bool Decoder::has_stream(AVMediaType type) const {
  return std::ranges::any_of(segments_, [&](const Segment& segment) { return segment.has(type); });
}

bool Decoder::has_timestamps() const {
  return (container_->format().iformat->flags & AVFMT_NOTIMESTAMPS) == 0 && !container_->is("aac");
}

double Decoder::stated_duration_s() const { return total_duration_s(segments_); }

bool Decoder::lasts_beyond(double time_s) const {
  if (is_joined()) return stated_duration_s() > time_s;
  auto container = Container::open(path_, type_);
  if (!container) return false;
  Decoder scout(path_, type_, segments_);
  scout.lead_in_s_ = lead_in_s_;
  scout.enter_segment(0, std::move(*container));
  if (!scout.stream_) return false;
  av_seek_frame(&scout.container_->format(), scout.stream_->index,
                std::llround((origin_s_ + time_s) / av_q2d(scout.stream_->time_base)),
                AVSEEK_FLAG_BACKWARD);
  while (const AVPacket* packet = scout.read_coded())
    if (scout.seconds(packet->dts) > time_s) return true;
  return false;
}

Result<> Decoder::start() {
  const AVCodec* codec = avcodec_find_decoder(stream_->codecpar->codec_id);
  codec_.reset(avcodec_alloc_context3(codec));
  avcodec_parameters_to_context(codec_.get(), stream_->codecpar);
  codec_->pkt_timebase = stream_->time_base;
  codec_->thread_count = 0;
  codec_->max_pixels = std::int64_t{limits::max_video_side_px + 64} * limits::max_video_side_px;
  if (codec && avcodec_open2(codec_.get(), codec, nullptr) >= 0) return {};
  codec_.reset();
  return fail(path_.string() + " is coded as " + avcodec_get_name(stream_->codecpar->codec_id) +
                  ", which cannot be decoded.",
              type_ == AVMEDIA_TYPE_AUDIO ? "Export it as AAC, FLAC or WAV."
                                          : "Export it as H.264 with AAC sound.");
}

bool Decoder::seek(double time_s) {
  // Some containers land after the time asked for, and some codecs need a run-up.
  constexpr double run_up_s = 3;
  AVFormatContext& format = container_->format();
  const bool indexed = has_timestamps() && (format.iformat->flags & AVFMT_TS_DISCONT) == 0;
  if (time_s <= run_up_s || !indexed) return false;
  const auto target = std::llround((origin_s_ + time_s - run_up_s) / av_q2d(stream_->time_base));
  if (av_seek_frame(&format, stream_->index, target, AVSEEK_FLAG_BACKWARD) < 0) return false;
  avcodec_flush_buffers(codec_.get());
  drained_ = false;
  return true;
}

AVPacket* Decoder::read_coded() {
  int code = 0;
  do {
    av_packet_unref(packet_.get());
    code = av_read_frame(&container_->format(), packet_.get());
  } while (code >= 0 && (packet_->stream_index != stream_->index || packet_->size == 0));
  drained_ = code < 0;
  if ((drained_ && code != AVERROR_EOF) || (packet_->flags & AV_PKT_FLAG_CORRUPT) != 0)
    met_damage_ = true;
  return drained_ ? nullptr : packet_.get();
}

Owned<AVFrame> Decoder::read_in_segment() {
  constexpr int max_errors_in_a_row = 1000;
  Owned<AVFrame> frame(av_frame_alloc());
  for (int errors = 0; codec_ && errors < max_errors_in_a_row;) {
    const int code = avcodec_receive_frame(codec_.get(), frame.get());
    if (code >= 0) return frame;
    if (code == AVERROR_EOF || (code == AVERROR(EAGAIN) && drained_)) break;
    if (code != AVERROR(EAGAIN)) {
      met_damage_ = true;
      ++errors;
    } else if (avcodec_send_packet(codec_.get(), read_coded()) < 0) {
      met_damage_ = true;
    }
  }
  return nullptr;
}

Owned<AVFrame> Decoder::read() {
  Owned<AVFrame> frame = read_in_segment();
  while (!frame && next_segment()) {
    if (!start()) met_damage_ = true;
    frame = read_in_segment();
  }
  return frame;
}

std::optional<double> Decoder::seconds(std::int64_t timestamp) const {
  if (timestamp == AV_NOPTS_VALUE) return std::nullopt;
  return static_cast<double>(timestamp) * av_q2d(stream_->time_base) - origin_s_;
}

}  // namespace baolero::ffmpeg
