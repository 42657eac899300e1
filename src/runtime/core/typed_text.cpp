#include "baolero/core/typed_text.hpp"

#include <algorithm>

#include "baolero/core/charset.hpp"
#include "baolero/core/text.hpp"

namespace baolero {
namespace {

/// How many bytes at the start of the text are UTF-8.
std::size_t count_utf8_bytes(std::string_view text) {
  const auto done = convert_charset(text, "UTF-8", "UTF-16LE", nullptr);
  return done ? done->read_bytes : text.size();
}

}  // namespace

std::size_t line_at(std::string_view text, std::size_t offset) {
  std::size_t line = 1;
  for (std::size_t i = 0; i < std::min(offset, text.size()); ++i)
    if (text[i] == '\n' || (text[i] == '\r' && !text.substr(i).starts_with("\r\n"))) ++line;
  return line;
}

std::expected<std::string, TextFault> decode_typed_text(std::string_view bytes) {
  std::string text = decode_text(bytes);
  // UTF-16 with no mark passes for UTF-8, but for its zero bytes.
  const std::size_t good_bytes = std::min(count_utf8_bytes(text), text.find('\0'));
  if (good_bytes == text.size()) return text;
  return std::unexpected(TextFault{
      line_at(text, good_bytes), "the text's encoding is not UTF-8.",
      "Save it as UTF-8. In an editor's Save As, choose that in place of ANSI, GBK, Shift-JIS or "
      "any other encoding."});
}

}  // namespace baolero
