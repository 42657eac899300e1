#include "baolero/media/picture.hpp"

#include "ffmpeg.hpp"

namespace baolero {

using namespace ffmpeg;

Result<Image> resize(const Image& image, Size size) {
  if (size == image.size) return image;
  silence_log();
  const Owned<AVFrame> resized = blank_frame(size, AV_PIX_FMT_RGBA);
  Owned<SwsContext> scaler;
  if (const int code = convert(scaler, *view_of(image), *resized); code < 0)
    return fail("cannot resize a picture: " + describe(code) + ".", "Try another --size.");
  return to_image(*resized);
}

}  // namespace baolero
