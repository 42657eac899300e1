#include "joint_name.hpp"

#include <algorithm>
#include <cctype>
#include <map>
#include <ranges>
#include <set>

#include "field.hpp"

namespace baolero::loading {
namespace {

constexpr const char* bone_name_table =
#include "bone_names.json.inc"
    ;

constexpr EnumArray<Term, const char*, term_count> term_keys{
    {"left",       "right",    "deform",     "helper",     "twist",    "hips",   "spine",
     "neck",       "head",     "rigifyNeck", "rigifyHead", "jaw",      "eye",    "shoulder",
     "upperArm",   "lowerArm", "hand",       "upperLeg",   "lowerLeg", "leg",    "foot",
     "toes",       "thumb",    "index",      "middle",     "ring",     "little", "finger",
     "metacarpal", "tip",      "other"}};

constexpr std::size_t longest_phrase_words = 3;
constexpr std::size_t longest_word_bytes = 16;
/// Only this much of a name is read, so that a huge one costs no time.
constexpr std::size_t read_name_bytes = 128;

struct BoneVocabulary {
  std::map<std::string, std::bitset<term_count>, std::less<>> phrases;
  std::set<std::string, std::less<>> words;
};

const BoneVocabulary& bone_vocabulary() {
  static const BoneVocabulary vocabulary = [] {
    const nlohmann::json table = parse_json(bone_name_table);
    BoneVocabulary read;
    for (const Term term : enum_values<Term, term_count>)
      for (const Field& entry : Field(table)[term_keys[term]].items()) {
        const std::string phrase = entry.text();
        read.phrases[phrase].set(std::to_underlying(term));
        for (const auto word : std::views::split(phrase, ' '))
          read.words.emplace(std::string_view(word));
      }
    return read;
  }();
  return vocabulary;
}

/// Makes full-width letters and digits plain, and sets the Japanese for left and right apart.
std::string with_plain_letters(std::string_view text) {
  std::string plain;
  while (!text.empty()) {
    const bool low = text.starts_with("\xef\xbc");
    if (text.size() >= 3 && (low || text.starts_with("\xef\xbd"))) {
      plain.push_back(static_cast<char>((text[2] & 0x3f) + (low ? 0x20 : 0x60)));
      text.remove_prefix(3);
    } else if (text.starts_with("左") || text.starts_with("右")) {
      plain.append(" ").append(text.substr(0, 3)).append(" ");
      text.remove_prefix(3);
    } else {
      plain.push_back(text[0]);
      text.remove_prefix(1);
    }
  }
  return plain;
}

/// Splits at capitals, digits, punctuation and changes of script. The words are in lower case.
std::vector<std::string> split_joint_name(const std::string& text) {
  const auto at = [&](std::size_t place) { return static_cast<unsigned char>(text[place]); };
  const auto kind = [](unsigned char c) {
    return c >= 0x80 ? 3 : (std::isdigit(c) ? 1 : 0) + (std::isalpha(c) ? 2 : 0);
  };
  std::vector<std::string> words;
  for (std::size_t i = 0; i < text.size(); ++i) {
    if (kind(at(i)) == 0) continue;
    const bool capital =
        std::isupper(at(i)) && i > 0 && (std::islower(at(i - 1)) || std::islower(at(i + 1)));
    if (i == 0 || kind(at(i)) != kind(at(i - 1)) || capital) words.emplace_back();
    words.back().push_back(static_cast<char>(std::tolower(at(i))));
  }
  return words;
}

/// Splits a word such as "lefthandindex" or "lfoot", if all of its parts are known words.
std::vector<std::string> split_run_on(const std::string& word) {
  const auto is_part = [&](std::size_t begin, std::size_t end) {
    if (end - begin > 1)
      return bone_vocabulary().words.contains(std::string_view(word).substr(begin, end - begin));
    return (begin == 0 || end == word.size()) && (word[begin] == 'l' || word[begin] == 'r');
  };
  // For each place, the end of the longest part from which the rest splits too, or 0.
  std::vector<std::size_t> ends(word.size() + 1);
  ends.back() = word.size();
  for (std::size_t begin = word.size(); begin-- > 0;)
    for (std::size_t end = begin + 1; end <= std::min(word.size(), begin + longest_word_bytes);
         ++end)
      if (ends[end] > 0 && is_part(begin, end)) ends[begin] = end;
  if (ends[0] == 0) return {word};
  std::vector<std::string> parts;
  for (std::size_t begin = 0; begin < word.size(); begin = ends[begin])
    parts.push_back(word.substr(begin, ends[begin] - begin));
  return parts;
}

}  // namespace

JointName::JointName(const std::string& name) {
  const std::string own = name.substr(name.find_last_of(":|") + 1, read_name_bytes);
  std::vector<std::string> words;
  for (const std::string& word : split_joint_name(with_plain_letters(own)))
    std::ranges::move(split_run_on(word), std::back_inserter(words));
  word_count_ = static_cast<int>(words.size());

  const auto& phrases = bone_vocabulary().phrases;
  for (std::span<const std::string> rest = words; !rest.empty();) {
    std::string phrase;
    std::size_t taken = 1;
    std::bitset<term_count> longest;
    for (std::size_t count = 1; count <= std::min(rest.size(), longest_phrase_words); ++count) {
      phrase += (count > 1 ? " " : "") + rest[count - 1];
      const auto found = phrases.find(phrase);
      if (found == phrases.end()) continue;
      longest = found->second;
      taken = count;
    }
    terms_ |= longest;
    rest = rest.subspan(taken);
  }
}

bool JointName::has_any(std::span<const Term> terms) const {
  return std::ranges::any_of(terms, [&](Term term) { return has(term); });
}

std::optional<Side> JointName::side() const {
  if (has(Term::left)) return Side::left;
  if (has(Term::right)) return Side::right;
  return std::nullopt;
}

std::vector<JointName> joint_names(const Skeleton& skeleton) {
  return std::ranges::to<std::vector<JointName>>(
      std::views::transform(skeleton.joints, &Joint::name));
}

}  // namespace baolero::loading
