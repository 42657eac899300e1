#pragma once

#include "baolero/media/video_writer.hpp"
#include "ffmpeg.hpp"

/// The settings of each kind of video. Nothing is opened yet.
namespace baolero::ffmpeg {

const char* container_name(VideoKind kind);
Owned<AVCodecContext> picture_encoder(const VideoFormat& format);
/// Larger files for far less time, with no frames held back.
Owned<AVCodecContext> live_picture_encoder(const VideoFormat& format);
/// Null for a kind that has no sound.
Owned<AVCodecContext> sound_encoder(VideoKind kind);

/// Gives each frame its own 256 colours, for GIF.
class Quantiser {
 public:
  /// Each returns FFmpeg's code.
  int open(Size size);
  int convert(AVFrame& source, AVFrame& target) const;

 private:
  Owned<AVFilterGraph> graph_{avfilter_graph_alloc()};
};

}  // namespace baolero::ffmpeg
