#pragma once

#include <optional>
#include <string_view>

#include "draft.hpp"

namespace baolero::loading {

/// Walks through a text a line at a time, whatever ends its lines.
class Lines {
 public:
  explicit Lines(std::string_view text) : rest_(text) {}

  /// The next line that is not blank or a comment. It keeps the tabs at its ends.
  std::optional<std::string_view> next();
  std::size_t number() const { return number_; }
  /// Throws an error that names the line that was last returned.
  [[noreturn]] void refuse(const std::string& complaint) const;
  /// A decimal comma counts as a point.
  float to_number(std::string_view word) const;

 private:
  std::string_view rest_;
  std::size_t number_ = 0;
};

/// Takes the first word off a line. Empty if there is none.
std::string_view take_word(std::string_view& line);

/// A word of a file, cut short and in quotes, for a message.
std::string quote_word(std::string_view word);

}  // namespace baolero::loading
