#include <astcenc.h>
#include <zstd.h>

#include <climits>
#include <cstring>
#include <memory>

#include "baolero/formats/ktx2.hpp"
#include "image_codecs.hpp"

namespace baolero {
namespace {

std::optional<Image> decode_astc(std::string_view blocks, Size size, Size block, bool srgb) {
  astcenc_config config{};
  astcenc_context* made = nullptr;
  if (astcenc_config_init(srgb ? ASTCENC_PRF_LDR_SRGB : ASTCENC_PRF_LDR, block.width, block.height,
                          1, ASTCENC_PRE_FAST, ASTCENC_FLG_DECOMPRESS_ONLY,
                          &config) != ASTCENC_SUCCESS ||
      astcenc_context_alloc(&config, 1, &made) != ASTCENC_SUCCESS)
    return std::nullopt;
  const std::unique_ptr<astcenc_context, void (*)(astcenc_context*)> context(made,
                                                                             astcenc_context_free);
  Image image(size);
  void* pixels = image.pixels.data();
  astcenc_image target{static_cast<unsigned>(size.width), static_cast<unsigned>(size.height), 1,
                       ASTCENC_TYPE_U8, &pixels};
  constexpr astcenc_swizzle plain{ASTCENC_SWZ_R, ASTCENC_SWZ_G, ASTCENC_SWZ_B, ASTCENC_SWZ_A};
  if (astcenc_decompress_image(context.get(), reinterpret_cast<const std::uint8_t*>(blocks.data()),
                               blocks.size(), &target, &plain, 0) != ASTCENC_SUCCESS)
    return std::nullopt;
  return image;
}

}  // namespace

std::optional<Image> decode_ktx2(std::string_view file,
                                 const std::function<void(Size)>& check_size) {
  ktx2::Header header;
  ktx2::Level level;
  if (file.size() < sizeof header + sizeof level) return std::nullopt;
  std::memcpy(&header, file.data(), sizeof header);
  std::memcpy(&level, &file[sizeof header], sizeof level);
  const std::uint32_t format = header.format - ktx2::first_astc_format;
  if (format >= 2 * ktx2::astc_blocks.size() || std::min(header.width, header.height) == 0 ||
      std::max(header.width, header.height) > SHRT_MAX || level.at > file.size())
    return std::nullopt;
  const Size size{static_cast<int>(header.width), static_cast<int>(header.height)};
  check_size(size);
  const Size block = ktx2::astc_blocks[format / 2];
  const std::string_view stored = file.substr(level.at, level.bytes);
  if (header.supercompression == 0) return decode_astc(stored, size, block, format % 2 == 1);
  std::string blocks(ktx2::astc_bytes(size, block), '\0');
  if (header.supercompression != ktx2::zstandard ||
      ZSTD_decompress(blocks.data(), blocks.size(), stored.data(), stored.size()) != blocks.size())
    return std::nullopt;
  return decode_astc(blocks, size, block, format % 2 == 1);
}

}  // namespace baolero
