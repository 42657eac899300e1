#include "baolero/core/charset.hpp"

#include <iconv.h>

#include <array>
#include <bit>
#include <cerrno>
#include <cstdint>

namespace baolero {

std::optional<CharsetProgress> convert_charset(std::string_view bytes, const char* from,
                                               const char* to, std::string* out) {
  iconv_t converter = iconv_open(to, from);
  if (std::bit_cast<std::intptr_t>(converter) == -1) return std::nullopt;
  char* next = const_cast<char*>(bytes.data());  // iconv does not write to it.
  std::size_t unread = bytes.size();
  std::array<char, 4096> piece{};
  int error = E2BIG;
  while (error == E2BIG) {
    char* end = piece.data();
    std::size_t room = piece.size();
    error = iconv(converter, &next, &unread, &end, &room) == SIZE_MAX ? errno : 0;
    if (out) out->append(piece.data(), end);
  }
  iconv_close(converter);
  return CharsetProgress{bytes.size() - unread, error == EINVAL};
}

}  // namespace baolero
