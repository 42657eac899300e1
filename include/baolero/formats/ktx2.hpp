#pragma once

#include <array>
#include <cstdint>
#include <string_view>

#include "baolero/core/image.hpp"

/// The layout of a KTX 2.0 file of ASTC blocks, for our reader and for the writer in `pack`.
namespace baolero::ktx2 {

inline constexpr std::string_view magic = "\xabKTX 20\xbb\r\n\x1a\n";

struct Header {
  std::array<char, 12> identifier{};
  std::uint32_t format = 0;
  std::uint32_t type_size = 1;
  std::uint32_t width = 0, height = 0, depth = 0;
  std::uint32_t layers = 0, faces = 1, levels = 1;
  std::uint32_t supercompression = 0;
  std::uint32_t descriptor_at = 0, descriptor_bytes = 0;
  std::uint32_t keys_at = 0, keys_bytes = 0;
  std::uint64_t global_at = 0, global_bytes = 0;
};

/// An entry of the level index, which follows the header and lists the largest mipmap first.
struct Level {
  std::uint64_t at = 0, bytes = 0, unpacked_bytes = 0;
};

inline constexpr std::uint32_t zstandard = 2;

/// Vulkan's first ASTC format. Each of `astc_blocks` has two from here on: linear, then sRGB.
inline constexpr std::uint32_t first_astc_format = 157;
inline constexpr auto astc_blocks = std::to_array<Size>({{4, 4},
                                                         {5, 4},
                                                         {5, 5},
                                                         {6, 5},
                                                         {6, 6},
                                                         {8, 5},
                                                         {8, 6},
                                                         {8, 8},
                                                         {10, 5},
                                                         {10, 6},
                                                         {10, 8},
                                                         {10, 10},
                                                         {12, 10},
                                                         {12, 12}});

constexpr std::size_t astc_bytes(Size size, Size block) {
  return std::size_t{16} * ((size.width + block.width - 1) / block.width) *
         ((size.height + block.height - 1) / block.height);
}

}  // namespace baolero::ktx2
