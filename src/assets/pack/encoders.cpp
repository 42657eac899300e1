#include <astcenc.h>
#include <turbojpeg.h>
#include <webp/encode.h>
#include <zstd.h>

#include <algorithm>
#include <bit>
#include <memory>

#include "baolero/formats/ktx2.hpp"
#include "pictures.hpp"

namespace baolero::packing {
namespace {

const std::uint8_t* first_byte(const Image& image) {
  return reinterpret_cast<const std::uint8_t*>(image.pixels.data());
}

template <class T>
std::string as_text(const T& value) {
  const auto bytes = std::bit_cast<std::array<char, sizeof(T)>>(value);
  return {bytes.begin(), bytes.end()};
}

/// Khronos's data format descriptor: one block with one sample of 128 bits.
std::string describe_astc(std::uint32_t block_px, bool colour) {
  constexpr std::uint32_t astc_model = 162;
  const std::uint32_t primaries = colour ? 1 : 0;
  const std::uint32_t transfer = colour ? 2 : 1;
  return as_text(std::array<std::uint32_t, 11>{
      44, 0, 2 | 40 << 16, astc_model | primaries << 8 | transfer << 16,
      (block_px - 1) | (block_px - 1) << 8, 16, 0, 127 << 16, 0, 0, UINT32_MAX});
}

std::string to_blocks(astcenc_context* context, Image& image, Size block) {
  std::string blocks(ktx2::astc_bytes(image.size, block), '\0');
  void* pixels = image.pixels.data();
  astcenc_image source{static_cast<unsigned>(image.size.width),
                       static_cast<unsigned>(image.size.height), 1, ASTCENC_TYPE_U8, &pixels};
  constexpr astcenc_swizzle as_it_is{ASTCENC_SWZ_R, ASTCENC_SWZ_G, ASTCENC_SWZ_B, ASTCENC_SWZ_A};
  const astcenc_error status =
      astcenc_compress_image(context, &source, &as_it_is,
                             reinterpret_cast<std::uint8_t*>(blocks.data()), blocks.size(), 0);
  return status == ASTCENC_SUCCESS ? blocks : "";
}

std::string to_zstandard(const std::string& bytes) {
  constexpr int effort = 15;
  std::string packed(ZSTD_compressBound(bytes.size()), '\0');
  const std::size_t size =
      ZSTD_compress(packed.data(), packed.size(), bytes.data(), bytes.size(), effort);
  return ZSTD_isError(size) ? "" : packed.substr(0, size);
}

}  // namespace

std::string to_webp(const Image& image, float quality, bool keep_hidden) {
  WebPConfig config;
  WebPPicture picture;
  if (!WebPConfigInit(&config) || !WebPPictureInit(&picture)) return "";
  config.lossless = quality >= 100;
  config.quality = config.lossless ? 50 : quality;
  config.use_sharp_yuv = 1;
  config.exact = keep_hidden;
  picture.use_argb = 1;
  picture.width = image.size.width;
  picture.height = image.size.height;
  WebPMemoryWriter writer;
  WebPMemoryWriterInit(&writer);
  picture.writer = WebPMemoryWrite;
  picture.custom_ptr = &writer;
  const std::unique_ptr<WebPPicture, void (*)(WebPPicture*)> picture_guard(&picture,
                                                                           WebPPictureFree);
  const std::unique_ptr<WebPMemoryWriter, void (*)(WebPMemoryWriter*)> writer_guard(
      &writer, WebPMemoryWriterClear);
  if (!WebPPictureImportRGBA(&picture, first_byte(image), 4 * picture.width) ||
      !WebPEncode(&config, &picture))
    return "";
  return {reinterpret_cast<const char*>(writer.mem), writer.size};
}

std::string to_jpeg(const Image& image) {
  const std::unique_ptr<void, void (*)(tjhandle)> jpeg(tj3Init(TJINIT_COMPRESS), tj3Destroy);
  tj3Set(jpeg.get(), TJPARAM_QUALITY, 85);
  tj3Set(jpeg.get(), TJPARAM_SUBSAMP, TJSAMP_444);
  unsigned char* bytes = nullptr;
  std::size_t size = 0;
  const int status = tj3Compress8(jpeg.get(), first_byte(image), image.size.width, 0,
                                  image.size.height, TJPF_RGBA, &bytes, &size);
  const std::unique_ptr<void, void (*)(void*)> guard(bytes, tj3Free);
  return status == 0 ? std::string(reinterpret_cast<const char*>(bytes), size) : "";
}

std::string to_ktx2(const Image& image, int block_px, bool colour) {
  astcenc_config config{};
  astcenc_context* made = nullptr;
  if (astcenc_config_init(colour ? ASTCENC_PRF_LDR_SRGB : ASTCENC_PRF_LDR, block_px, block_px, 1,
                          ASTCENC_PRE_FAST, 0, &config) != ASTCENC_SUCCESS ||
      astcenc_context_alloc(&config, 1, &made) != ASTCENC_SUCCESS)
    return "";
  const std::unique_ptr<astcenc_context, void (*)(astcenc_context*)> context(made,
                                                                             astcenc_context_free);

  const Size block{block_px, block_px};
  std::vector<ktx2::Level> levels;
  std::vector<std::string> stored;
  for (Image level = image;;) {
    const std::string blocks = to_blocks(context.get(), level, block);
    stored.push_back(to_zstandard(blocks));
    if (blocks.empty() || stored.back().empty()) return "";
    levels.push_back({.bytes = stored.back().size(), .unpacked_bytes = blocks.size()});
    if (level.pixels.size() == 1) break;
    level = shrink(level, {std::max(level.size.width / 2, 1), std::max(level.size.height / 2, 1)},
                   colour);
  }

  std::string body = describe_astc(block_px, colour);
  const auto kind = std::ranges::find(ktx2::astc_blocks, block) - ktx2::astc_blocks.begin();
  ktx2::Header header{
      .format = ktx2::first_astc_format + static_cast<std::uint32_t>(2 * kind + (colour ? 1 : 0)),
      .width = static_cast<std::uint32_t>(image.size.width),
      .height = static_cast<std::uint32_t>(image.size.height),
      .levels = static_cast<std::uint32_t>(levels.size()),
      .supercompression = ktx2::zstandard,
      .descriptor_at =
          static_cast<std::uint32_t>(sizeof(ktx2::Header) + levels.size() * sizeof(ktx2::Level)),
      .descriptor_bytes = static_cast<std::uint32_t>(body.size())};
  std::ranges::copy(ktx2::magic, header.identifier.begin());
  // The smallest mipmap is stored first.
  for (std::size_t i = levels.size(); i-- > 0;) {
    levels[i].at = header.descriptor_at + body.size();
    body += stored[i];
  }
  std::string file = as_text(header);
  for (const ktx2::Level& level : levels) file += as_text(level);
  return file + body;
}

}  // namespace baolero::packing
