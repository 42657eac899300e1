#include "lines.hpp"

#include <algorithm>
#include <charconv>
#include <format>

namespace baolero::loading {

std::optional<std::string_view> Lines::next() {
  while (!rest_.empty()) {
    const std::size_t end =
        std::ranges::find_if(rest_, [](char c) { return c == '\n' || c == '\r'; }) - rest_.begin();
    const std::string_view line = rest_.substr(0, end);
    rest_.remove_prefix(
        std::min(end + (rest_.substr(end).starts_with("\r\n") ? 2 : 1), rest_.size()));
    ++number_;
    const std::string_view words = trimmed(line);
    if (!words.empty() && !words.starts_with('#') && !words.starts_with("//")) return line;
  }
  return std::nullopt;
}

void Lines::refuse(const std::string& complaint) const {
  throw BadFile(std::format("line {} {}", number_, complaint),
                "Correct that line, or export the file again.");
}

float Lines::to_number(std::string_view word) const {
  constexpr double most = 1e9;
  std::array<char, 64> digits{};
  const std::string_view unsigned_word = word.substr(word.starts_with('+') ? 1 : 0);
  const char* end =
      std::ranges::replace_copy(unsigned_word.substr(0, digits.size()), digits.begin(), ',', '.')
          .out;
  double value = 0;
  const auto [stop, error] = std::from_chars(digits.data(), end, value);
  if (error != std::errc() || stop != end || unsigned_word.size() > digits.size() ||
      !(std::abs(value) <= most))
    refuse("has " + quote_word(word) + " where a number should be");
  return static_cast<float>(value);
}

std::string_view take_word(std::string_view& line) {
  const auto is_space = [](char c) { return c == ' ' || c == '\t'; };
  const auto* begin = std::ranges::find_if_not(line, is_space);
  const auto* end = std::find_if(begin, line.end(), is_space);
  line = {end, line.end()};
  return {begin, end};
}

std::string quote_word(std::string_view word) {
  constexpr std::size_t enough = 40;
  return word.empty() ? "nothing" : "\"" + std::string(word.substr(0, enough)) + "\"";
}

}  // namespace baolero::loading
