#pragma once

#include <algorithm>
#include <bit>
#include <cstdint>
#include <cstring>
#include <string>
#include <string_view>

/// Numbers of up to 32 bits, packed into bytes from the lowest bit up.
namespace baolero {

static_assert(std::endian::native == std::endian::little, "bits are read a word at a time");

/// It checks no bounds. The caller keeps `slack_bytes` readable bytes from the position on.
struct BitReader {
  static constexpr std::size_t slack_bytes = 8;

  const char* bytes = nullptr;
  std::size_t at = 0;  ///< The position, in bits.

  /// At least 57 bits, starting `ahead` bits after the position.
  std::uint64_t peek(std::size_t ahead = 0) const {
    std::uint64_t word = 0;
    std::memcpy(&word, bytes + (at + ahead) / 8, sizeof word);
    return word >> (at + ahead) % 8;
  }
  std::uint32_t take(unsigned width) {
    const auto value = static_cast<std::uint32_t>(peek() & ((std::uint64_t{1} << width) - 1));
    at += width;
    return value;
  }
};

class BitWriter {
 public:
  /// Appends the lowest `width` bits of the value.
  void put(std::uint32_t value, unsigned width) {
    std::uint64_t word = 0;
    std::memcpy(&word, &bytes_[size_ / 8], sizeof word);
    word |= (value & ((std::uint64_t{1} << width) - 1)) << size_ % 8;
    std::memcpy(&bytes_[size_ / 8], &word, sizeof word);
    size_ += width;
    bytes_.resize(size_ / 8 + BitReader::slack_bytes);
  }
  void append(const BitWriter& other) {
    for (BitReader in = other.reader(); in.at < other.size_;) {
      const auto width = static_cast<unsigned>(std::min<std::size_t>(other.size_ - in.at, 32));
      put(in.take(width), width);
    }
  }
  std::size_t size() const { return size_; }  ///< In bits.
  BitReader reader() const { return {bytes_.data()}; }
  std::string_view bytes() const { return std::string_view(bytes_).substr(0, (size_ + 7) / 8); }

 private:
  std::string bytes_ = std::string(BitReader::slack_bytes, '\0');
  std::size_t size_ = 0;
};

}  // namespace baolero
