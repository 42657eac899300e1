#pragma once

extern "C" {
#include <libavcodec/avcodec.h>
#include <libavfilter/avfilter.h>
#include <libavformat/avformat.h>
#include <libswresample/swresample.h>
#include <libswscale/swscale.h>
}

#include <filesystem>
#include <memory>
#include <string>

#include "baolero/core/image.hpp"

namespace baolero::ffmpeg {

struct Free {
  void operator()(AVCodecContext* codec) const { avcodec_free_context(&codec); }
  void operator()(AVFilterGraph* graph) const { avfilter_graph_free(&graph); }
  void operator()(AVFormatContext* format) const { avformat_free_context(format); }
  void operator()(AVFrame* frame) const { av_frame_free(&frame); }
  void operator()(AVIOContext* file) const { avio_closep(&file); }
  void operator()(AVPacket* packet) const { av_packet_free(&packet); }
  void operator()(SwrContext* resampler) const { swr_free(&resampler); }
  void operator()(SwsContext* scaler) const { sws_free_context(&scaler); }
};

struct CloseInput {
  void operator()(AVFormatContext* format) const { avformat_close_input(&format); }
};

template <class T>
using Owned = std::unique_ptr<T, Free>;

/// Stops FFmpeg's own log, as each failure is reported through a `Result`.
void silence_log();

std::string describe(int code);

/// The URL that can only mean this file, whatever characters its name holds.
std::string file_url(const std::filesystem::path& path);

/// A frame with no pixels yet, for `convert` to fill.
Owned<AVFrame> blank_frame(Size size, AVPixelFormat format);

/// A copy of an RGBA frame.
Image to_image(const AVFrame& frame);

/// A frame that borrows the image's pixels.
Owned<AVFrame> view_of(const Image& image);

/// Converts size, pixel format, matrix and range to those that `target` is set up with.
/// Returns FFmpeg's code.
int convert(Owned<SwsContext>& scaler, const AVFrame& source, AVFrame& target);

}  // namespace baolero::ffmpeg
