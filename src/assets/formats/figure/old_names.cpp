#include <algorithm>

#include "baolero/core/charset.hpp"
#include "figure_draft.hpp"

namespace baolero::loading {
namespace {

/// A last character that is cut short is dropped, as old programs cut names at a number of bytes.
std::optional<std::string> to_utf8(std::string_view source, const char* code) {
  constexpr std::size_t shortest_cut_bytes = 30;
  std::string text;
  const auto done = convert_charset(source, code, "UTF-8", &text);
  const bool whole = done && (done->read_bytes == source.size() ||
                              (done->cut_short && source.size() >= shortest_cut_bytes));
  return whole ? std::optional(text) : std::nullopt;
}

}  // namespace

void mend_names(std::span<std::string> names) {
  // Shift-JIS would take GB 2312 for half-width kana, and GBK would take any Shift-JIS.
  for (const char* code : {"UTF-8", "GB2312", "CP932", "GBK", "CP1252", "ISO-8859-1"}) {
    if (!std::ranges::all_of(names, [&](auto& name) { return to_utf8(name, code).has_value(); }))
      continue;
    for (std::string& name : names) name = to_utf8(name, code).value_or("");
    return;
  }
}

std::string from_utf16_be(std::string_view bytes) {
  const std::string text = to_utf8(bytes, "UTF-16BE").value_or("");
  return text.substr(0, text.find('\0'));
}

}  // namespace baolero::loading
