#include "baolero/core/text.hpp"

#include <algorithm>
#include <numeric>
#include <utility>
#include <vector>

#include "baolero/core/charset.hpp"

namespace baolero {

std::string lower_case(std::string text) {
  for (char& letter : text)
    if (letter >= 'A' && letter <= 'Z') letter += 'a' - 'A';
  return text;
}

std::string printable(std::string_view text, char stand_in) {
  std::string result(text);
  std::ranges::replace_if(result, [](unsigned char c) { return c < 0x20 || c == 0x7f; }, stand_in);
  return result;
}

void add_to_list(std::string& list, std::string_view item) {
  list.append(list.empty() ? "" : ", ").append(item);
}

std::string suggest(std::string_view name, std::span<const std::string> known) {
  if (known.empty()) return "There are none.";
  const std::string asked = lower_case(std::string(name.substr(0, 100)));
  // Levenshtein's distance, less what one name shares with the other by holding it.
  const auto distance = [&](const std::string& given) {
    const std::string other = lower_case(given.substr(0, 100));
    std::vector<int> row(other.size() + 1);
    std::ranges::iota(row, 0);
    for (const char letter : asked) {
      int diagonal = row[0]++;
      for (std::size_t i = 1; i < row.size(); ++i)
        diagonal = std::exchange(
            row[i], std::min({row[i] + 1, row[i - 1] + 1, diagonal + int{letter != other[i - 1]}}));
    }
    const bool holds = asked.size() > 2 && other.contains(asked);
    return holds ? std::min(row.back(), 2) : row.back();
  };
  const std::string hint =
      "Did you mean \"" + *std::ranges::min_element(known, {}, distance) + "\"?";
  if (known.size() == 1 || known.size() > 24) return printable(hint, '?');
  std::string all;
  for (const std::string& one : known) add_to_list(all, one);
  return printable(hint + " There are: " + all + ".", '?');
}

std::string_view trimmed(std::string_view text) {
  constexpr std::string_view space = " \t\r\n\x1a";
  text.remove_prefix(std::min(text.find_first_not_of(space), text.size()));
  return text.substr(0, text.find_last_not_of(space) + 1);
}

std::string decode_text(std::string_view bytes) {
  if (bytes.starts_with("\xef\xbb\xbf")) return std::string(bytes.substr(3));
  if (bytes.starts_with("\xff\xfe") || bytes.starts_with("\xfe\xff")) {
    std::string text;
    const auto done = convert_charset(bytes, "UTF-16", "UTF-8", &text);
    if (done && done->read_bytes == bytes.size()) return text;
  }
  return std::string(bytes);
}

}  // namespace baolero
