#pragma once

#include <span>
#include <string>
#include <string_view>

namespace baolero {

/// Converts ASCII letters to lower case, and leaves other bytes alone.
std::string lower_case(std::string text);

/// Replaces each control character with `stand_in`, so that the text is safe on a terminal.
std::string printable(std::string_view text, char stand_in);

/// Appends an item to a comma-separated list.
void add_to_list(std::string& list, std::string_view item);

/// Makes a "Did you mean" hint with the closest known name. It lists them all if there are few.
std::string suggest(std::string_view name, std::span<const std::string> known);

/// Removes white space from both ends.
std::string_view trimmed(std::string_view text);

/// Converts a text file to UTF-8 with no byte-order mark. UTF-16 is recognised by its mark.
std::string decode_text(std::string_view bytes);

}  // namespace baolero
