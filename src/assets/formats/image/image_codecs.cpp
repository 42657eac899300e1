#include "image_codecs.hpp"

#include <png.h>
#include <turbojpeg.h>
#include <webp/decode.h>

#include <memory>
#include <span>

#include "baolero/formats/ktx2.hpp"

namespace baolero {
namespace {

using Bytes = std::span<const std::uint8_t>;
using SizeCheck = std::function<void(Size)>;

Image blank(Size size, const SizeCheck& check_size) {
  check_size(size);
  return Image(size);
}

std::uint8_t* bytes_of(Image& image) {
  return reinterpret_cast<std::uint8_t*>(image.pixels.data());
}

std::optional<Image> decode_png(Bytes file, const SizeCheck& check_size) {
  png_image png{.version = PNG_IMAGE_VERSION};
  const std::unique_ptr<png_image, void (*)(png_image*)> guard(&png, png_image_free);
  if (!png_image_begin_read_from_memory(&png, file.data(), file.size())) return std::nullopt;
  png.format = PNG_FORMAT_RGBA;
  png.flags |= PNG_IMAGE_FLAG_16BIT_sRGB;
  Image image = blank({static_cast<int>(png.width), static_cast<int>(png.height)}, check_size);
  if (!png_image_finish_read(&png, nullptr, bytes_of(image), 0, nullptr)) return std::nullopt;
  return image;
}

/// glTF says to ignore an image's own gamma, which libpng would apply.
std::string without_gamma(std::string_view png) {
  const std::size_t at = png.substr(0, png.find("IDAT")).find(std::string_view("\0\0\0\4gAMA", 8));
  return at == std::string_view::npos ? std::string(png) : std::string(png).erase(at, 16);
}

std::optional<Image> decode_jpeg(Bytes file, const SizeCheck& check_size) {
  const std::unique_ptr<void, void (*)(tjhandle)> jpeg(tj3Init(TJINIT_DECOMPRESS), tj3Destroy);
  constexpr int max_scans = 100;
  tj3Set(jpeg.get(), TJPARAM_SCANLIMIT, max_scans);
  if (tj3DecompressHeader(jpeg.get(), file.data(), file.size()) != 0) return std::nullopt;
  const Size size{tj3Get(jpeg.get(), TJPARAM_JPEGWIDTH), tj3Get(jpeg.get(), TJPARAM_JPEGHEIGHT)};
  if (size.width < 1 || size.height < 1) return std::nullopt;
  Image image = blank(size, check_size);
  if (tj3Decompress8(jpeg.get(), file.data(), file.size(), bytes_of(image), 0, TJPF_RGBA) != 0 &&
      tj3GetErrorCode(jpeg.get()) == TJERR_FATAL)
    return std::nullopt;
  return image;
}

std::optional<Image> decode_webp(Bytes file, const SizeCheck& check_size) {
  Size size;
  if (!WebPGetInfo(file.data(), file.size(), &size.width, &size.height)) return std::nullopt;
  Image image = blank(size, check_size);
  if (!WebPDecodeRGBAInto(file.data(), file.size(), bytes_of(image), 4 * image.pixels.size(),
                          4 * size.width))
    return std::nullopt;
  return image;
}

}  // namespace

std::string_view image_type(std::string_view file) {
  if (file.starts_with("\x89PNG")) return "image/png";
  if (file.starts_with("\xff\xd8")) return "image/jpeg";
  if (file.starts_with(ktx2::magic)) return "image/ktx2";
  return file.starts_with("RIFF") ? "image/webp" : "";
}

std::optional<Image> decode_image(std::string_view file, const SizeCheck& check_size) {
  const auto view = [](std::string_view text) {
    return Bytes(reinterpret_cast<const std::uint8_t*>(text.data()), text.size());
  };
  const std::string_view type = image_type(file);
  if (type == "image/png") return decode_png(view(without_gamma(file)), check_size);
  if (type == "image/jpeg") return decode_jpeg(view(file), check_size);
  if (type == "image/ktx2") return decode_ktx2(file, check_size);
  return type.empty() ? std::nullopt : decode_webp(view(file), check_size);
}

}  // namespace baolero
