#pragma once

#include <format>

#include "baolero/core/typed_text.hpp"
#include "field.hpp"

namespace baolero::loading {

/// Calls `read` with the root of a JSON file that people type. An error then gives its line and
/// what to type, or else points to `manual`, the page that describes the format.
template <class Read>
auto read_typed_json(std::string_view bytes, std::string_view manual, const Read& read,
                     std::size_t max_values = limits::max_json_values) {
  const auto located = [](const TextFault& fault) {
    return BadFile(std::format("line {}: {}", fault.line, fault.cause), fault.hint);
  };
  const auto text = decode_typed_text(bytes);
  if (!text) throw located(text.error());
  if (const auto fault = find_json_fault(*text, max_values)) throw located(*fault);
  const nlohmann::json document = nlohmann::json::parse(*text, nullptr, true, true);
  const std::string see_manual = std::format("Correct it as {} describes.", manual);
  try {
    return read(Field(document));
  } catch (const BadField& fault) {
    const std::string advice = fault.advice.what();
    throw located({line_of_json_field(*text, fault.path.what()), printable(fault.what(), '?'),
                   advice.empty() ? see_manual : advice});
  } catch (const BadFile& fault) {
    // The usual hints are for files that a program wrote.
    const std::string_view hint = fault.hint.what();
    if (hint != BadFile("").hint.what() && !hint.starts_with("Simplify")) throw;
    throw BadFile(fault.what(), see_manual);
  }
}

}  // namespace baolero::loading
