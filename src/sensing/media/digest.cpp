#include "baolero/media/digest.hpp"

#include <array>
#include <format>

extern "C" {
#include <libavutil/md5.h>
}

namespace baolero {

std::string md5(std::span<const std::byte> bytes) {
  std::array<std::uint8_t, 16> sum{};
  av_md5_sum(sum.data(), reinterpret_cast<const std::uint8_t*>(bytes.data()), bytes.size());
  std::string text;
  for (const std::uint8_t byte : sum) text += std::format("{:02x}", byte);
  return text;
}

}  // namespace baolero
