#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace baolero {

/// How far a conversion got. It stops at the first bytes that are not a character.
struct CharsetProgress {
  std::size_t read_bytes = 0;
  bool cut_short = false;  ///< It stopped because the last character is incomplete.
};

/// Converts text between two of iconv's character sets, and appends it to `out` unless that is
/// null. Returns nothing if this system lacks one of the sets.
std::optional<CharsetProgress> convert_charset(std::string_view bytes, const char* from,
                                               const char* to, std::string* out);

}  // namespace baolero
