#include "ffmpeg.hpp"

#include <array>
#include <mutex>

namespace baolero::ffmpeg {

void silence_log() {
  static std::once_flag once;
  std::call_once(once, av_log_set_level, AV_LOG_QUIET);
}

std::string describe(int code) {
  std::array<char, AV_ERROR_MAX_STRING_SIZE> text{};
  av_strerror(code, text.data(), text.size());
  return text.data();
}

std::string file_url(const std::filesystem::path& path) { return "file:" + path.string(); }

Owned<AVFrame> blank_frame(Size size, AVPixelFormat format) {
  Owned<AVFrame> frame(av_frame_alloc());
  frame->format = format;
  frame->width = size.width;
  frame->height = size.height;
  return frame;
}

Image to_image(const AVFrame& frame) {
  Image image;
  image.size = {frame.width, frame.height};
  image.pixels.reserve(static_cast<std::size_t>(frame.width) * frame.height);
  for (std::ptrdiff_t y = 0; y < frame.height; ++y) {
    const auto* row = reinterpret_cast<const Pixel*>(frame.data[0] + y * frame.linesize[0]);
    image.pixels.insert(image.pixels.end(), row, row + frame.width);
  }
  return image;
}

Owned<AVFrame> view_of(const Image& image) {
  Owned<AVFrame> frame = blank_frame(image.size, AV_PIX_FMT_RGBA);
  frame->colorspace = AVCOL_SPC_RGB;
  frame->color_range = AVCOL_RANGE_JPEG;
  frame->linesize[0] = image.size.width * static_cast<int>(sizeof(Pixel));
  frame->data[0] = reinterpret_cast<std::uint8_t*>(const_cast<Pixel*>(image.pixels.data()));
  // Without a buffer of its own, FFmpeg would copy the frame each time it takes a reference.
  frame->buf[0] = av_buffer_create(
      frame->data[0], image.pixels.size() * sizeof(Pixel), [](void*, std::uint8_t*) {}, nullptr, 0);
  return frame;
}

int convert(Owned<SwsContext>& scaler, const AVFrame& source, AVFrame& target) {
  if (!scaler) {
    scaler.reset(sws_alloc_context());
    scaler->flags = SWS_BILINEAR;
    scaler->threads = 1;
  }
  return sws_scale_frame(scaler.get(), &target, &source);
}

}  // namespace baolero::ffmpeg
