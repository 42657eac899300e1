#include "baolero/media/video_reader.hpp"

#include <algorithm>
#include <cmath>
#include <format>

#include "baolero/core/limits.hpp"
#include "decoder.hpp"
#include "orientation.hpp"
#include "tone_map.hpp"

extern "C" {
#include <libavutil/parseutils.h>
}

namespace baolero {
namespace {

using namespace ffmpeg;

/// Containers round their timestamps, some to a millisecond.
constexpr double clock_slack_s = 0.002;

struct TimedFrame {
  Owned<AVFrame> frame;
  double time_s = 0;
  double duration_s = 0;
  Size size;  ///< As a player shows it: upright, with square pixels.
  Orientation orientation;
};

double claimed_duration_s(const Decoder& decoder) {
  if (decoder.is_joined()) return decoder.stated_duration_s();
  const AVStream& stream = *decoder.stream();
  if (stream.duration > 0) return static_cast<double>(stream.duration) * av_q2d(stream.time_base);
  // Matroska keeps each stream's length in a tag.
  const AVDictionaryEntry* tag = av_dict_get(stream.metadata, "DURATION", nullptr, 0);
  std::int64_t microseconds = 0;
  if (!tag || av_parse_time(&microseconds, tag->value, 1) < 0) return decoder.stated_duration_s();
  return std::max(0., static_cast<double>(microseconds) / AV_TIME_BASE);
}

Result<> check_size(const std::filesystem::path& path, int width, int height) {
  if (std::max(width, height) <= limits::max_video_side_px) return {};
  return fail(std::format("{} is {}x{}, over the limit of {} pixels a side.", path.string(), width,
                          height, limits::max_video_side_px),
              "Export it at a smaller size.");
}

Size shown_size(const AVStream& stream, const AVFrame& frame) {
  const AVRational shape =
      stream.sample_aspect_ratio.num > 0 ? stream.sample_aspect_ratio : frame.sample_aspect_ratio;
  const double stretch = shape.num > 0 && shape.den > 0 ? std::clamp(av_q2d(shape), 0.25, 4.) : 1;
  return {std::max(1, static_cast<int>(std::lround(frame.width * stretch))), frame.height};
}

}  // namespace

struct VideoReader::State {
  Decoder decoder;
  VideoInfo info;
  Owned<SwsContext> scaler;
  TimedFrame current;
  /// One frame of look-ahead says how long the current one shows, at any frame rate.
  TimedFrame upcoming;

  TimedFrame decode() {
    TimedFrame next{decoder.read()};
    if (!next.frame) return next;
    next.orientation =
        current.frame ? current.orientation : orientation_of(*decoder.stream(), *next.frame);
    next.size = next.orientation.turn(shown_size(*decoder.stream(), *next.frame));
    const AVRational rate = decoder.stream()->avg_frame_rate;
    next.duration_s =
        static_cast<double>(next.frame->duration) * av_q2d(decoder.stream()->time_base);
    if (next.duration_s <= 0) next.duration_s = rate.num > 0 ? 1 / av_q2d(rate) : 1. / 30;
    const double expected_s = current.time_s + current.duration_s;
    next.time_s = decoder.seconds(next.frame->best_effort_timestamp).value_or(expected_s);
    if (current.frame && next.time_s <= current.time_s) next.time_s = expected_s;
    return next;
  }
};

bool can_decode(const std::string& codec) {
  const AVCodecDescriptor* known = avcodec_descriptor_get_by_name(codec.c_str());
  return known && avcodec_find_decoder(known->id);
}

Result<VideoReader> VideoReader::open(const std::filesystem::path& path, double start_s,
                                      Stills stills) {
  auto decoder = Decoder::open(path, AVMEDIA_TYPE_VIDEO);
  if (!decoder) return std::unexpected(decoder.error());
  const AVStream* stream = decoder->stream();
  if (!stream) return fail(path.string() + " has no pictures.", "Give a video, not a sound file.");
  const auto started =
      check_size(path, stream->codecpar->width, stream->codecpar->height).and_then([&] {
        return decoder->start();
      });
  if (!started) return std::unexpected(started.error());

  const double duration_s = claimed_duration_s(*decoder);
  decoder->seek(std::min(start_s, duration_s));
  auto state = std::make_unique<State>(std::move(*decoder));
  state->current = state->decode();
  if (!state->current.frame)
    return fail(path.string() + " is damaged: no picture in it can be decoded.",
                "Copy or export the video again.");
  state->upcoming = state->decode();
  if (stills == Stills::refuse && !state->upcoming.frame && state->current.time_s <= 0 &&
      !state->decoder.met_damage())
    return fail(path.string() + " is a single picture, not a video.", "Give a video.");

  state->info = {.path = path,
                 .duration_s = duration_s,
                 .has_sound = state->decoder.has_stream(AVMEDIA_TYPE_AUDIO)};
  VideoReader reader(std::move(state));
  reader.skip_to(start_s);
  reader.state_->info.size = reader.size();
  if (reader.until_s() <= start_s + clock_slack_s)
    return fail(std::format("{} ends at {:.2f} s, before the start at {} s.", path.string(),
                            reader.until_s(), start_s),
                "Give an earlier --start.");
  return reader;
}

const VideoInfo& VideoReader::info() const { return state_->info; }

Size VideoReader::size() const { return state_->current.size; }

double VideoReader::time_s() const { return state_->current.time_s; }

double VideoReader::until_s() const {
  return state_->upcoming.frame ? state_->upcoming.time_s : time_s() + state_->current.duration_s;
}

Result<Image> VideoReader::picture(Size size) {
  const AVFrame& source = *state_->current.frame;
  const Orientation orientation = state_->current.orientation;
  const bool hdr = is_hdr(source);
  // swscale gets a copy of the frame's tags, from which it undoes only the matrix and the range.
  const Owned<AVFrame> copy(av_frame_clone(&source));
  AVFrame& frame = *copy;
  frame.color_primaries = AVCOL_PRI_UNSPECIFIED;
  frame.color_trc = AVCOL_TRC_UNSPECIFIED;
  frame.flags &= ~AV_FRAME_FLAG_INTERLACED;
  if (frame.colorspace == AVCOL_SPC_UNSPECIFIED && hdr) frame.colorspace = AVCOL_SPC_BT2020_NCL;
  if (frame.colorspace == AVCOL_SPC_UNSPECIFIED && std::min(frame.width, frame.height) >= 720)
    frame.colorspace = AVCOL_SPC_BT709;

  // swscale writes whole vectors, so it gets padded rows of its own.
  const Owned<AVFrame> converted =
      blank_frame(orientation.turn(size), hdr ? hdr_signal_format : AV_PIX_FMT_RGBA);
  if (const int code = convert(state_->scaler, frame, *converted); code < 0)
    return fail(
        std::format("cannot convert the pictures of {}: {}.", info().path.string(), describe(code)),
        "Export it as H.264.");
  return orientation.turn(hdr ? tone_map(*converted, source) : to_image(*converted));
}

Result<Image> VideoReader::letterboxed(Size frame) {
  const Size fitted = fit_inside(size(), frame);
  // A difference of a pixel comes from rounding.
  if (frame.width - fitted.width <= 1 && frame.height - fitted.height <= 1) return picture(frame);
  return picture(fitted).transform([&](const Image& shown) {
    Image whole(frame, {0, 0, 0, 255});
    paste(whole, shown, (frame.width - fitted.width) / 2, (frame.height - fitted.height) / 2);
    return whole;
  });
}

bool VideoReader::next() {
  if (!state_->upcoming.frame) return false;
  state_->current = std::move(state_->upcoming);
  state_->upcoming = state_->decode();
  return true;
}

void VideoReader::skip_to(double time_s) {
  while (until_s() <= time_s + clock_slack_s && next()) {
  }
}

std::optional<std::string> VideoReader::damage() const {
  constexpr double tolerance_s = 0.25;
  const std::string name = info().path.string();
  // The length of a joined file is that of its sound too, which may outlast the pictures.
  if (!state_->upcoming.frame && !state_->decoder.is_joined() &&
      until_s() < info().duration_s - tolerance_s)
    return std::format("{} is cut short: only {:.1f} s of its {:.1f} s could be read.", name,
                       until_s(), info().duration_s);
  if (state_->decoder.met_damage())
    return std::format("{} is damaged or cut short: some of its frames could not be read.", name);
  return std::nullopt;
}

}  // namespace baolero
