#include "baolero/codecs/png.hpp"

#include <png.h>

#include <memory>
#include <stdexcept>

namespace baolero {

Result<std::string> encode_png(const Image& image, PngEffort effort) try {
  const auto raise = [](png_structp, const char* cause) { throw std::runtime_error(cause); };
  png_structp png = png_create_write_struct(PNG_LIBPNG_VER_STRING, nullptr, raise, nullptr);
  png_infop info = png_create_info_struct(png);
  const auto destroy = [&](png_structp own) { png_destroy_write_struct(&own, &info); };
  const std::unique_ptr<png_struct, decltype(destroy)> guard(png, destroy);
  if (!info) throw std::bad_alloc();

  std::string file;
  const auto append = [](png_structp own, png_bytep bytes, std::size_t count) {
    static_cast<std::string*>(png_get_io_ptr(own))->append(reinterpret_cast<char*>(bytes), count);
  };
  png_set_write_fn(png, &file, append, [](png_structp) {});
  png_set_IHDR(png, info, image.size.width, image.size.height, 8, PNG_COLOR_TYPE_RGBA,
               PNG_INTERLACE_NONE, PNG_COMPRESSION_TYPE_BASE, PNG_FILTER_TYPE_BASE);
  png_set_sRGB(png, info, PNG_sRGB_INTENT_PERCEPTUAL);
  if (effort == PngEffort::quick) png_set_filter(png, PNG_FILTER_TYPE_BASE, PNG_FILTER_PAETH);
  png_write_info(png, info);
  for (int y = 0; y < image.size.height; ++y)
    png_write_row(png, reinterpret_cast<png_const_bytep>(&image.at(0, y)));
  png_write_end(png, info);
  return file;
} catch (const std::runtime_error& error) {
  return fail(std::string("cannot encode a PNG: ") + error.what() + ".", "Try another size.");
}

}  // namespace baolero
