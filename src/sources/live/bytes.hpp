#pragma once

#include <array>
#include <bit>
#include <string>
#include <string_view>

namespace baolero {

/// Reads from the front of a packet. Past its end it gives zeros, and remembers that it did.
struct PacketCursor {
  std::string_view left;
  bool overrun = false;

  std::string_view bytes(std::size_t count) {
    overrun = overrun || count > left.size();
    const std::string_view front = left.substr(0, count);
    left.remove_prefix(front.size());
    return front;
  }

  template <class Integer, std::endian Order = std::endian::little>
  Integer integer() {
    std::array<char, sizeof(Integer)> raw{};
    bytes(raw.size()).copy(raw.data(), raw.size());
    const auto value = std::bit_cast<Integer>(raw);
    return Order == std::endian::native ? value : std::byteswap(value);
  }
};

template <class Integer, std::endian Order = std::endian::little>
void append_integer(std::string& packet, Integer value) {
  if (Order != std::endian::native) value = std::byteswap(value);
  packet.append(reinterpret_cast<const char*>(&value), sizeof value);
}

}  // namespace baolero
