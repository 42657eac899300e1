#include "decoder.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <span>

#include "baolero/core/limits.hpp"

#include "baolero/core/whole_file.hpp"

namespace baolero::ffmpeg {
namespace {

namespace fs = std::filesystem;

/// How errors speak of a file, which depends on what is wanted from it.
struct Wording {
  const char* is_not;
  const char* want;
  const char* again;
  const char* recode;
};

Wording wording_for(AVMediaType type) {
  if (type == AVMEDIA_TYPE_AUDIO)
    return {" is not a sound file.", "Give a song such as an MP3, AAC, FLAC, Ogg or WAV file.",
            "Copy or export it again.", "Export it as AAC, FLAC or WAV."};
  return {" is not a video.", "Give a video such as an MP4, MOV, WebM or MKV file.",
          "Copy or export the video again.", "Export it as H.264 with AAC sound."};
}

/// FFmpeg also plays text as pictures, and follows playlists to other files and to the network.
bool is_text_or_playlist(const AVInputFormat& format) {
  constexpr auto names = std::to_array<std::string_view>(
      {"tty", "bin", "xbin", "adf", "idf", "concat", "hls", "dash", "imf", "sdp"});
  return std::ranges::contains(names, std::string_view(format.name));
}

std::span<AVStream*> streams_of(const AVFormatContext& format) {
  return {format.streams, format.nb_streams};
}

AVStream* main_stream(const AVFormatContext& format, AVMediaType type) {
  // A phone may add a cover picture, or spatial sound that nothing else decodes.
  const auto rank = [](const AVStream* stream) {
    return std::pair(avcodec_find_decoder(stream->codecpar->codec_id) != nullptr,
                     (stream->disposition & AV_DISPOSITION_DEFAULT) != 0);
  };
  AVStream* best = nullptr;
  for (AVStream* stream : streams_of(format)) {
    if (stream->codecpar->codec_type != type) continue;
    if ((stream->disposition & AV_DISPOSITION_ATTACHED_PIC) != 0) continue;
    if (!best || rank(stream) > rank(best)) best = stream;
  }
  return best;
}

}  // namespace

Result<Decoder> Decoder::open(const fs::path& path, AVMediaType type) {
  silence_log();
  Decoder decoder;
  decoder.path_ = path;
  const auto opened = check_plain_file(path).and_then([&] { return decoder.open_container(type); });
  if (!opened) return std::unexpected(opened.error());

  decoder.stream_ = main_stream(*decoder.format_, type);
  const AVStream* pictures = main_stream(*decoder.format_, AVMEDIA_TYPE_VIDEO);
  if (pictures && pictures->start_time != AV_NOPTS_VALUE)
    decoder.origin_s_ = static_cast<double>(pictures->start_time) * av_q2d(pictures->time_base);
  // A song begins with its first sample, though an MP3 or a recorded broadcast stamps that later.
  if (const AVStream* own = decoder.stream_; !pictures && own && own->start_time > 0)
    decoder.origin_s_ = static_cast<double>(own->start_time) * av_q2d(own->time_base);
  for (AVStream* stream : streams_of(*decoder.format_))
    if (stream != decoder.stream_) stream->discard = AVDISCARD_ALL;
  return decoder;
}

Result<> Decoder::open_container(AVMediaType type) {
  const Wording wording = wording_for(type);
  const std::string url = file_url(path_);
  AVIOContext* file = nullptr;
  if (const int code = avio_open(&file, url.c_str(), AVIO_FLAG_READ); code < 0)
    return fail("cannot read " + path_.string() + ": " + describe(code) + ".",
                "Check the file's permissions.");
  file_.reset(file);

  const AVInputFormat* kind = nullptr;
  if (av_probe_input_buffer(file, &kind, "", nullptr, 0, 0) < 0 || is_text_or_playlist(*kind))
    return fail(path_.string() + wording.is_not, wording.want);

  AVFormatContext* format = avformat_alloc_context();
  format->pb = file;
  format->protocol_whitelist = av_strdup("file");
  int code = avformat_open_input(&format, url.c_str(), kind, nullptr);
  format_.reset(format);
  if (code >= 0) code = avformat_find_stream_info(format, nullptr);
  if (code < 0)
    return fail(path_.string() + " is damaged or cut short, and has no index to read it by.",
                wording.again);
  return {};
}

bool Decoder::has_stream(AVMediaType type) const { return main_stream(*format_, type) != nullptr; }

Result<> Decoder::start() {
  const AVCodec* codec = avcodec_find_decoder(stream_->codecpar->codec_id);
  codec_.reset(avcodec_alloc_context3(codec));
  avcodec_parameters_to_context(codec_.get(), stream_->codecpar);
  codec_->pkt_timebase = stream_->time_base;
  codec_->thread_count = 0;
  codec_->max_pixels = std::int64_t{limits::max_video_side_px + 64} * limits::max_video_side_px;
  if (!codec || avcodec_open2(codec_.get(), codec, nullptr) < 0)
    return fail(path_.string() + " is coded as " + avcodec_get_name(stream_->codecpar->codec_id) +
                    ", which cannot be decoded.",
                wording_for(stream_->codecpar->codec_type).recode);
  return {};
}

void Decoder::seek(double time_s) {
  // Some containers land after the time asked for, and some codecs need a run-up.
  constexpr double run_up_s = 3;
  if (time_s <= run_up_s) return;
  const auto target = std::llround((origin_s_ + time_s - run_up_s) / av_q2d(stream_->time_base));
  const bool indexed = (format_->iformat->flags & (AVFMT_TS_DISCONT | AVFMT_NOTIMESTAMPS)) == 0;
  if (indexed) av_seek_frame(format_.get(), stream_->index, target, AVSEEK_FLAG_BACKWARD);
}

AVPacket* Decoder::read_coded() {
  int code = 0;
  do {
    av_packet_unref(packet_.get());
    code = av_read_frame(format_.get(), packet_.get());
  } while (code >= 0 && (packet_->stream_index != stream_->index || packet_->size == 0));
  drained_ = code < 0;
  if ((drained_ && code != AVERROR_EOF) || (packet_->flags & AV_PKT_FLAG_CORRUPT) != 0)
    met_damage_ = true;
  return drained_ ? nullptr : packet_.get();
}

void Decoder::feed() {
  if (avcodec_send_packet(codec_.get(), read_coded()) < 0) met_damage_ = true;
}

Owned<AVFrame> Decoder::read() {
  constexpr int max_errors_in_a_row = 1000;
  Owned<AVFrame> frame(av_frame_alloc());
  for (int errors = 0; errors < max_errors_in_a_row;) {
    const int code = avcodec_receive_frame(codec_.get(), frame.get());
    if (code >= 0) return frame;
    if (code == AVERROR_EOF || (code == AVERROR(EAGAIN) && drained_)) break;
    if (code == AVERROR(EAGAIN)) {
      feed();
    } else {
      met_damage_ = true;
      ++errors;
    }
  }
  return nullptr;
}

std::optional<double> Decoder::seconds(std::int64_t timestamp) const {
  if (timestamp == AV_NOPTS_VALUE) return std::nullopt;
  return static_cast<double>(timestamp) * av_q2d(stream_->time_base) - origin_s_;
}

}  // namespace baolero::ffmpeg
