#pragma once

#include <expected>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "baolero/core/typed_text.hpp"

namespace baolero {

struct XmlElement {
  std::string name;
  std::vector<std::pair<std::string, std::string>> attributes;
  std::vector<XmlElement> children;
  /// Trimmed, with each run of white space made one space. Character references are kept as is.
  std::string text;
  int line = 0;       ///< Of the opening tag, counted from 1.
  int text_line = 0;  ///< Where the text starts.

  std::string attribute(std::string_view key, std::string_view absent = {}) const;
};

/// The root of an XML file in UTF-8 or UTF-16. It refuses a DTD, declared entities and nesting over
/// `max_depth`, and opens no other file. A fault's hint is empty where the message says it all.
std::expected<XmlElement, TextFault> parse_xml(std::string_view bytes, std::size_t max_depth);

}  // namespace baolero
