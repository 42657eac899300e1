#include "encoders.hpp"

#include <algorithm>
#include <format>

#include "baolero/core/cores.hpp"

extern "C" {
#include <libavfilter/buffersink.h>
#include <libavfilter/buffersrc.h>
#include <libavutil/opt.h>
}

namespace baolero::ffmpeg {
namespace {

/// `options` is a list such as "a=1,b=2".
Owned<AVCodecContext> encoder(const char* name, const char* options = "") {
  Owned<AVCodecContext> codec(avcodec_alloc_context3(avcodec_find_encoder_by_name(name)));
  if (codec->codec) av_set_options_string(codec.get(), options, "=", ",");
  return codec;
}

Owned<AVCodecContext> begin_picture_encoder(const VideoFormat& format) {
  const auto with = [&](Owned<AVCodecContext> codec, AVPixelFormat solid, AVPixelFormat clear) {
    codec->pix_fmt = format.alpha ? clear : solid;
    return codec;
  };
  switch (format.kind) {
    case VideoKind::webm:
      return with(
          encoder("libvpx-vp9", "crf=20,b=0,deadline=realtime,cpu-used=6,row-mt=1,lag-in-frames=0"),
          AV_PIX_FMT_YUV420P, AV_PIX_FMT_YUVA420P);
    case VideoKind::mov:
      return with(encoder("prores_aw", "vendor=apl0"), AV_PIX_FMT_YUV422P10, AV_PIX_FMT_YUVA444P10);
    case VideoKind::gif:
      return with(encoder("gif"), AV_PIX_FMT_PAL8, AV_PIX_FMT_PAL8);
    default:
      // Looking ahead to share out bits would nearly double the time, and a toon picture gains
      // little.
      return with(
          encoder("libx264",
                  "preset=superfast,x264-params='qp=20:bframes=2:b-adapt=0:scenecut=0:weightp=0'"),
          AV_PIX_FMT_YUV420P, AV_PIX_FMT_YUV420P);
  }
}

}  // namespace

const char* container_name(VideoKind kind) {
  return std::array{"mp4", "webm", "mov", "gif"}[static_cast<int>(kind)];
}

Owned<AVCodecContext> picture_encoder(const VideoFormat& format) {
  Owned<AVCodecContext> codec = begin_picture_encoder(format);
  codec->width = format.size.width;
  codec->height = format.size.height;
  codec->framerate = av_d2q(format.fps, 120120);
  codec->time_base = av_inv_q(codec->framerate);
  codec->gop_size = static_cast<int>(4 * format.fps);
  codec->sample_aspect_ratio = {1, 1};
  codec->thread_count = 0;
  if (format.kind == VideoKind::gif) return codec;
  codec->color_range = AVCOL_RANGE_MPEG;
  codec->colorspace = AVCOL_SPC_BT709;
  codec->color_primaries = AVCOL_PRI_BT709;
  codec->color_trc = AVCOL_TRC_IEC61966_2_1;
  return codec;
}

Owned<AVCodecContext> live_picture_encoder(const VideoFormat& format) {
  Owned<AVCodecContext> codec = picture_encoder(format);
  if (!codec->codec) return codec;
  // Half of the cores are left to tracking and drawing.
  codec->thread_count = std::clamp(static_cast<int>(usable_cores()) / 2, 1, 4);
  const auto set = [&](const char* options) {
    av_set_options_string(codec.get(), options, "=", ",");
  };
  if (format.kind == VideoKind::mp4) set("preset=ultrafast,tune=zerolatency,x264-params='qp=20'");
  if (format.kind == VideoKind::webm) set("cpu-used=8,static-thresh=1");
  return codec;
}

Owned<AVCodecContext> sound_encoder(VideoKind kind) {
  if (kind == VideoKind::gif) return nullptr;
  const bool opus = kind == VideoKind::webm;
  // AAC keeps its default coder, as the fast one distorts loud, pure tones.
  Owned<AVCodecContext> codec = opus ? encoder("libopus", "b=160k") : encoder("aac", "b=224k");
  codec->sample_fmt = opus ? AV_SAMPLE_FMT_FLT : AV_SAMPLE_FMT_FLTP;
  codec->sample_rate = SoundReader::sample_rate;
  codec->time_base = {1, SoundReader::sample_rate};
  av_channel_layout_default(&codec->ch_layout, 2);
  return codec;
}

int Quantiser::open(Size size) {
  const std::string graph = std::format(
      "buffer@in=video_size={}x{}:pix_fmt=rgba:time_base=1:colorspace=gbr:range=pc,split[a][b];[a]"
      "palettegen=stats_mode=single[p];"
      "[b][p]paletteuse=new=1:dither=bayer:bayer_scale=5,buffersink@out",
      size.width, size.height);
  const int code = avfilter_graph_parse_ptr(graph_.get(), graph.c_str(), nullptr, nullptr, nullptr);
  return code < 0 ? code : avfilter_graph_config(graph_.get(), nullptr);
}

int Quantiser::convert(AVFrame& source, AVFrame& target) const {
  const int code =
      av_buffersrc_write_frame(avfilter_graph_get_filter(graph_.get(), "buffer@in"), &source);
  return code < 0 ? code
                  : av_buffersink_get_frame(
                        avfilter_graph_get_filter(graph_.get(), "buffersink@out"), &target);
}

}  // namespace baolero::ffmpeg
