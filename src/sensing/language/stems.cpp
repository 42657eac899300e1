#include <algorithm>

#include "atoms.hpp"
#include "lexicon.hpp"

namespace baolero::language {

namespace {

bool is_vowel(char letter) { return std::string_view("aeiou").contains(letter); }

/// Such a verb doubles its last letter, so "hoping" is no form of "hop".
bool doubles_its_end(std::string_view stem) {
  return std::ranges::count_if(stem, is_vowel) == 1 && is_vowel(stem[stem.size() - 2]) &&
         !std::string_view("wxy").contains(stem.back());
}

/// With no letter more than `most` times in a row.
std::string squeezed(const std::string& word, std::size_t most) {
  std::string result;
  for (const char letter : word)
    if (!result.ends_with(std::string(most, letter))) result += letter;
  return result;
}

void add_uninflected(const std::string& word, std::vector<std::string>& stems) {
  const auto without = [&](std::string_view ending) {
    return word.ends_with(ending) && word.size() >= ending.size() + 2
               ? word.substr(0, word.size() - ending.size())
               : "";
  };
  for (const char* ending : {"ies", "ied"})
    if (const std::string stem = without(ending); !stem.empty()) stems.push_back(stem + "y");
  if (const std::string stem = without("s"); stem.size() > 2 && !stem.ends_with('s'))
    stems.push_back(stem);
  if (const std::string stem = without("es");
      stem.size() > 2 && std::string_view("sxzho").contains(stem.back()))
    stems.push_back(stem);
  for (const char* ending : {"ed", "ing"}) {
    const std::string stem = without(ending);
    if (stem.empty()) continue;
    if (stem.size() > 2 && !doubles_its_end(stem)) stems.push_back(stem);
    if (stem.size() > 3 && stem.back() == stem[stem.size() - 2])
      stems.push_back(stem.substr(0, stem.size() - 1));
    stems.push_back(stem + "e");
  }
}

}  // namespace

std::vector<std::string> stems_of(const std::string& word) {
  const auto& irregular = own_lexicon().irregular;
  if (const auto found = irregular.find(word); found != irregular.end()) return {found->second};
  std::vector<std::string> stems;
  add_uninflected(word, stems);
  if (squeezed(word, 2) != word) {
    for (const int most : {2, 3}) stems.push_back(squeezed(word, most));
    // "Sooorry" keeps its two r's.
    std::string once;
    for (std::size_t at = 0; at < word.size();) {
      const std::size_t end = std::min(word.find_first_not_of(word[at], at), word.size());
      once.append(end - at == 2 ? 2 : 1, word[at]);
      at = end;
    }
    stems.push_back(once);
    add_uninflected(once, stems);
  }
  // "hahaha" and "xoxoxo" are their first four letters.
  if (word.size() > 4 && word.substr(2) == word.substr(0, word.size() - 2))
    stems.push_back(word.substr(0, 4));
  return stems;
}

}  // namespace baolero::language
