#pragma once

#include <filesystem>
#include <optional>
#include <string_view>

#include "baolero/core/result.hpp"

/// Files that people type. Their errors give the line, and say what to type instead.
namespace baolero {

/// A mistake in a text.
struct TextFault {
  std::size_t line = 1;  ///< Counted from 1.
  std::string cause;
  std::string hint;
};

/// The line that a byte is on. Lines end as on Unix, Windows or an old Mac.
std::size_t line_at(std::string_view text, std::size_t offset);

/// As `decode_text`, but it refuses what is neither UTF-8 nor UTF-16 with a byte-order mark.
std::expected<std::string, TextFault> decode_typed_text(std::string_view bytes);

/// The first mistake in a JSON text, which may have comments: bad syntax, a key that is given
/// twice, too many values or too deep a nesting.
std::optional<TextFault> find_json_fault(std::string_view text, std::size_t max_values);

/// The line of a field of a JSON text, given by a path such as `items[2].colours`. For a field that
/// is absent, it is the line of the nearest one around it.
std::size_t line_of_json_field(std::string_view text, std::string_view path);

}  // namespace baolero
