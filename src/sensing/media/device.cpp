#include "device.hpp"

#include <atomic>
#include <condition_variable>
#include <deque>
#include <mutex>

#include "baolero/core/detached.hpp"
#include "baolero/core/limits.hpp"

extern "C" {
#include <libavdevice/avdevice.h>
#include <libavutil/time.h>
}

namespace baolero::ffmpeg {
namespace {

struct Arrival {
  Owned<AVPacket> packet;
  DeviceClock::time_point time;
};

/// How long ago a packet ended. Sound is stamped by the wall clock and pictures by the monotonic
/// one; a stamp that fits neither counts from the input's start, and tells nothing.
double packet_age_s(const AVPacket& packet, const AVStream& stream) {
  if (packet.pts == AV_NOPTS_VALUE) return 0;
  const bool sound = stream.codecpar->codec_type == AVMEDIA_TYPE_AUDIO;
  const double end_s =
      static_cast<double>(packet.pts + (sound ? packet.duration : 0)) * av_q2d(stream.time_base);
  for (const std::int64_t now_us : {av_gettime(), av_gettime_relative()}) {
    const double age_s = static_cast<double>(now_us) / AV_TIME_BASE - end_s;
    if (age_s > 0 && age_s < max_device_silence_s) return age_s;
  }
  return 0;
}

std::string opening_hint(int code) {
  if (code == AVERROR(EBUSY)) return "Close the other program that uses it.";
  if (code == AVERROR(EACCES)) return "Add yourself to the group that owns it, video or audio.";
  return "Plug it in again, or name another.";
}

}  // namespace

DeviceClock::time_point seconds_ahead(double wait_s) {
  return DeviceClock::now() +
         std::chrono::round<DeviceClock::duration>(std::chrono::duration<double>(wait_s));
}

double seconds_since(DeviceClock::time_point time) {
  return std::chrono::duration<double>(DeviceClock::now() - time).count();
}

const AVInputFormat* input_format(const std::string& name) {
  silence_log();
  static std::once_flag once;
  std::call_once(once, avdevice_register_all);
  return av_find_input_format(name.c_str());
}

/// What the reading thread shares with the device's owner.
struct Device::Feed {
  /// A camera's packets point into the driver's memory, so this must outlive them.
  std::unique_ptr<AVFormatContext, CloseInput> format;
  int stream_index = 0;
  Owned<AVCodecContext> codec;
  double fps = 0;
  std::int64_t max_queued_bytes = 0;  ///< The newest packet is kept whatever its size.
  std::atomic<bool> unwanted = false;

  std::mutex mutex;
  std::condition_variable changed;
  std::deque<Arrival> queue;
  std::int64_t queued_bytes = 0;
  DeviceClock::time_point heard;
  int failure = 0;

  int open(const DeviceInput& input, AVMediaType type, const std::string& options) {
    const AVInputFormat* kind = input_format(input.format);
    if (!kind) return AVERROR_DEMUXER_NOT_FOUND;
    AVDictionary* settings = nullptr;
    av_dict_parse_string(&settings, options.c_str(), "=", ",", 0);
    AVFormatContext* opened = avformat_alloc_context();
    // A blocked read would keep a stalled camera busy, so that it could not be opened again.
    opened->flags |= AVFMT_FLAG_NONBLOCK;
    const int code = avformat_open_input(&opened, input.url.c_str(), kind, &settings);
    av_dict_free(&settings);
    format.reset(opened);
    if (code < 0) return code;

    const AVCodec* decoder = nullptr;
    stream_index = av_find_best_stream(opened, type, -1, -1, &decoder, 0);
    if (stream_index < 0) return stream_index;
    const AVStream& stream = *opened->streams[stream_index];
    if (stream.avg_frame_rate.den > 0) fps = av_q2d(stream.avg_frame_rate);
    codec.reset(avcodec_alloc_context3(decoder));
    avcodec_parameters_to_context(codec.get(), stream.codecpar);
    codec->max_pixels = std::int64_t{limits::max_video_side_px} * limits::max_video_side_px;
    max_queued_bytes = std::int64_t{max_microphone_backlog_s} * codec->sample_rate *
                       codec->ch_layout.nb_channels * av_get_bits_per_sample(codec->codec_id) / 8;
    return avcodec_open2(codec.get(), decoder, nullptr);
  }

  void keep(Owned<AVPacket> packet) {
    const auto time = seconds_ahead(-packet_age_s(*packet, *format->streams[stream_index]));
    const std::scoped_lock lock(mutex);
    heard = DeviceClock::now();
    queued_bytes += packet->size;
    queue.emplace_back(std::move(packet), time);
    for (; queue.size() > 1 && queued_bytes > max_queued_bytes; queue.pop_front())
      queued_bytes -= queue.front().packet->size;
    changed.notify_all();
  }

  void read() {
    // An overrun or an odd fragment is an error too, but one that passes.
    constexpr int max_errors_in_a_row = 20;
    int code = 0;
    for (int errors = 0; !unwanted && code != AVERROR_EOF && errors < max_errors_in_a_row;) {
      Owned<AVPacket> packet(av_packet_alloc());
      code = av_read_frame(format.get(), packet.get());
      if (code < 0) {
        errors += code != AVERROR(EAGAIN);
        std::this_thread::sleep_for(std::chrono::milliseconds(2));
      } else if (packet->stream_index == stream_index && packet->size > 0) {
        errors = 0;
        keep(std::move(packet));
      }
    }
    const std::scoped_lock lock(mutex);
    failure = code;
    changed.notify_all();
  }
};

Result<Device> Device::open(const std::string& title, const DeviceInput& input, AVMediaType type,
                            const std::string& options) {
  auto feed = std::make_shared<Feed>();
  auto opening = run_detached([=] { return feed->open(input, type, options); });
  const bool answered =
      opening.wait_until(seconds_ahead(max_device_silence_s)) == std::future_status::ready;
  if (const int code = answered ? opening.get() : AVERROR(ETIMEDOUT); code < 0)
    return fail("cannot open " + title + ": " + describe(code) + ".", opening_hint(code));

  Device device;
  device.title_ = title;
  device.codec_ = std::move(feed->codec);
  device.feed_ = feed;
  feed->heard = DeviceClock::now();
  device.reading_ = run_detached([feed] { feed->read(); });
  return device;
}

Device::~Device() {
  if (!feed_) return;
  feed_->unwanted = true;
  codec_.reset();
  reading_.wait_for(std::chrono::milliseconds(200));
}

double Device::fps() const { return feed_->fps; }

Result<std::vector<Device::Capture>> Device::take(DeviceClock::time_point deadline) {
  std::unique_lock lock(feed_->mutex);
  feed_->changed.wait_until(lock, deadline,
                            [&] { return !feed_->queue.empty() || feed_->failure < 0; });
  if (feed_->queue.empty() &&
      (feed_->failure < 0 || seconds_since(feed_->heard) > max_device_silence_s))
    return fail(title_ + " is gone: it has stopped sending.", "Plug it in again.");
  const std::deque<Arrival> arrivals = std::exchange(feed_->queue, {});
  feed_->queued_bytes = 0;
  lock.unlock();

  std::vector<Capture> captures;
  for (const auto& [packet, time] : arrivals) {
    // Cameras send a broken picture now and then. The next one will do.
    if (avcodec_send_packet(codec_.get(), packet.get()) < 0) continue;
    for (Owned<AVFrame> frame(av_frame_alloc());
         avcodec_receive_frame(codec_.get(), frame.get()) >= 0; frame.reset(av_frame_alloc()))
      captures.emplace_back(std::move(frame), time);
  }
  return captures;
}

}  // namespace baolero::ffmpeg
