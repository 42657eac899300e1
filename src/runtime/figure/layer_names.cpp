#include "layer_names.hpp"

#include <algorithm>
#include <map>
#include <ranges>

#include "baolero/core/text.hpp"

namespace baolero::figure {
namespace {

constexpr std::string_view layer_words =
#include "layer_names.txt.inc"
    ;
constexpr std::size_t longest_word_bytes = 24;
constexpr std::size_t longest_name_bytes = 256;

using Words = std::map<std::string_view, Meaning>;

template <class Enum>
bool read_tag(std::string_view tag, std::string_view names, Enum& value) {
  for (int i = 1; const auto name : std::views::split(names, ' ')) {
    if (std::string_view(name) == tag) return value = static_cast<Enum>(i), true;
    ++i;
  }
  return false;
}

void add_tag(Meaning& meaning, std::string_view tag) {
  if (tag == "left" || tag == "right")
    meaning.side = tag == "left" ? Side::left : Side::right;
  else if (tag == "spare")
    meaning.spare = true;
  else if (!read_tag(tag,
                     "backdrop body skirt tail thigh shin foot arm forearm hand head ear hair "
                     "expressions glasses cheek nose mouth eye iris brow",
                     meaning.part) &&
           !read_tag(tag, "front side back", meaning.row) &&
           !read_tag(tag, "aa ih ou ee oh open half shut", meaning.opening))
    meaning.mood = tag;
}

const Words& known_words() {
  static const Words all = [] {
    Words words;
    for (const auto range : std::views::split(layer_words, '\n')) {
      const std::string_view line = trimmed(std::string_view(range));
      const std::size_t colon = line.find(": ");
      if (line.starts_with('#') || colon == std::string_view::npos) continue;
      Meaning meaning;
      for (const auto tag : std::views::split(line.substr(0, colon), '+'))
        add_tag(meaning, std::string_view(tag));
      for (const auto word : std::views::split(line.substr(colon + 2), ' '))
        words[std::string_view(word)] = meaning;
    }
    return words;
  }();
  return all;
}

void add_meaning(Meaning& sum, const Meaning& more) {
  sum.part = std::max(sum.part, more.part);
  sum.row = sum.row == Row::none ? more.row : sum.row;
  // A vowel says more than "open", and less than "shut", as in "eye_a_closed".
  if (more.opening != Opening::none &&
      (sum.opening == Opening::none || more.opening != Opening::open))
    sum.opening = sum.opening > Opening::open ? sum.opening : more.opening;
  if (more.side) sum.side = more.side;
  if (sum.mood.empty()) sum.mood = more.mood;
  sum.spare |= more.spare;
}

bool is_wide(char letter) { return (letter & 0x80) != 0; }
bool is_upper(char letter) { return letter >= 'A' && letter <= 'Z'; }
bool is_lower(char letter) { return letter >= 'a' && letter <= 'z'; }

/// Runs of Latin letters, parted at capitals, and runs of other scripts.
std::vector<std::string> split_name(std::string name) {
  for (const std::string_view mark :
       {"　", "（", "）", "・", "＿", "「", "」", "【", "】", "：", "＊", "！"})
    for (std::size_t at = 0; (at = name.find(mark, at)) != std::string::npos;)
      name.replace(at, mark.size(), " ");
  std::vector<std::string> runs;
  char last = ' ';
  for (std::size_t i = 0; i < name.size(); last = name[i++]) {
    const char letter = name[i];
    if (!is_wide(letter) && !is_upper(letter) && !is_lower(letter)) continue;
    const bool goes_on = is_upper(letter) ? is_upper(last) && !is_lower(name[i + 1])
                                          : is_wide(letter) == is_wide(last) &&
                                                (is_wide(last) || is_upper(last) || is_lower(last));
    if (!goes_on) runs.emplace_back();
    runs.back() += letter;
  }
  for (std::string& run : runs) run = lower_case(run);
  return runs;
}

/// Takes the longest word at each place. In Latin letters they must make up the whole run, so that
/// "pearl" has no ear.
Meaning read_run(std::string_view run) {
  const Words& words = known_words();
  const bool wide = is_wide(run[0]);
  Meaning sum;
  bool whole = true;
  for (std::string_view rest = run; !rest.empty();) {
    std::size_t size = std::min(rest.size(), longest_word_bytes);
    while (size > 0 && !words.contains(rest.substr(0, size))) --size;
    const bool is_side = rest == "l" || rest == "r";
    if (!wide && size < 3 && size < run.size() && !(is_side && sum.part >= Part::thigh)) return {};
    if (size > 0) add_meaning(sum, words.at(rest.substr(0, size)));
    whole = whole && size > 0;
    rest.remove_prefix(std::max<std::size_t>(size, 1));
  }
  // A kana in a longer word is no vowel.
  if (!whole && sum.opening <= Opening::oh) sum.opening = Opening::none;
  return sum;
}

/// Without the marks and numbers before it.
std::string bare_name(std::string_view name) {
  const std::size_t first = name.find_first_not_of("*!0123456789_-. ");
  return std::string(trimmed(name.substr(first == std::string_view::npos ? 0 : first)));
}

void inherit_role(LayerRole& role, const LayerRole& above, const CutoutLayer& layer) {
  const bool says_nothing = role.mood.empty() && role.opening == Opening::none && !role.spare;
  const bool is_choice =
      layer.name.starts_with('*') && !layer.rest.visible && above.part >= Part::head;
  if (says_nothing && above.mood.empty() &&
      (is_choice || (above.part == Part::expressions && role.part == Part::none)))
    role.mood = bare_name(layer.name);
  // "笑顔" or "happy face" among mouths is a mouth.
  if (role.part == Part::none || (role.part == Part::head && above.part >= Part::mouth))
    role.part = above.part;
  // The "base" of the hair is hair.
  if (role.part == Part::body && above.part >= Part::hair) role.part = above.part;
  if (role.part == Part::body && above.part == Part::head &&
      lower_case(layer.name).contains("base"))
    role.part = Part::head;
  if (!role.side) role.side = above.side;
  if (role.row == Row::none) role.row = above.row;
  role.spare |= above.spare;
  // The A of "Character A" is no vowel, and an open jacket is no open eye.
  const bool opens = role.part >= Part::mouth || (!layer.image && role.part == Part::none);
  if (!opens || (role.part != Part::mouth && role.opening <= Opening::oh))
    role.opening = Opening::none;
  role.names_mood = !role.mood.empty() && (above.mood.empty() || above.mood == "neutral");
  // An outer group may only happen to have such a word in its name.
  const bool own_opening =
      above.opening == Opening::none || (above.part == Part::none && role.opening != Opening::none);
  role.names_opening = role.opening != Opening::none && own_opening;
  if (!role.names_mood) role.mood = above.mood;
  if (!own_opening) role.opening = above.opening;
}

/// Some artists name sides as they see them and some name none, so the places decide.
void find_sides(std::span<LayerRole> roles, Part first, Part last, float middle_px) {
  const auto belongs = [&](const LayerRole& role) {
    return role.part >= first && role.part <= last;
  };
  const Bounds all = box_where(roles, belongs);
  if (first >= Part::head) middle_px = all.centre().x;
  float agreement = 0;
  for (const LayerRole& role : roles)
    if (belongs(role) && role.side && !role.box.empty())
      agreement += outward(*role.side) * (role.box.centre().x - middle_px);
  for (LayerRole& role : roles) {
    if (!belongs(role)) continue;
    const float off_px = role.box.centre().x - middle_px;
    if (role.side)
      role.side = agreement < 0 ? opposite(*role.side) : role.side;
    else if (!role.box.empty() && std::abs(off_px) > 0.3f * role.box.size().x)
      role.side = off_px > 0 ? Side::left : Side::right;
  }
}

}  // namespace

Meaning read_name(std::string_view name) {
  const auto runs = split_name(std::string(name.substr(0, longest_name_bytes)));
  Meaning sum;
  for (std::size_t i = 0; i < runs.size(); ++i) {
    // "upper arm" is one word.
    const bool pair =
        i + 1 < runs.size() && runs[i].size() > 1 && known_words().contains(runs[i] + runs[i + 1]);
    add_meaning(sum, read_run(pair ? runs[i] + runs[i + 1] : runs[i]));
    if (pair) ++i;
  }
  return sum;
}

std::vector<LayerRole> read_roles(const Cutout& cutout) {
  const std::vector<bool> shows = showing(cutout);
  const LayerRole top;
  std::vector<LayerRole> roles;
  for (const CutoutLayer& layer : cutout.layers) {
    LayerRole role{read_name(layer.name)};
    inherit_role(role, layer.parent == no_layer ? top : roles[layer.parent], layer);
    role.forced = layer.name.starts_with('!');
    role.shows = shows[roles.size()];
    role.leads = layer.image != nullptr;
    for (int above = layer.parent; above != no_layer; above = cutout.layers[above].parent)
      if (cutout.layers[above].image && roles[above].part == role.part) role.leads = false;
    role.points = opaque_points(layer);
    role.box = box_of(role.points);
    roles.push_back(std::move(role));
  }
  const Bounds trunk =
      box_where(roles, [](const LayerRole& role) { return role.part == Part::body; });
  const float middle_px = trunk.empty() ? cutout.origin_px.x : trunk.centre().x;
  for (const auto& [first, last] : {std::pair(Part::thigh, Part::foot),
                                    {Part::arm, Part::hand},
                                    {Part::eye, Part::iris},
                                    {Part::brow, Part::brow}})
    find_sides(roles, first, last, middle_px);
  return roles;
}

}  // namespace baolero::figure
