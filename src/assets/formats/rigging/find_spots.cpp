#include <ranges>

#include "baolero/core/filter.hpp"
#include "field.hpp"
#include "markers.hpp"

namespace baolero::loading {
namespace {

constexpr const char* marker_table =
#include "markers.json.inc"
    ;

constexpr EnumArray<Spot, const char*, spot_count> spot_names{
    {"hip", "pelvisFront", "pelvisBack", "knee", "outerKnee", "ankle", "outerAnkle", "heel", "toe",
     "shoulder", "elbow", "wrist", "wristThumb", "wristLittle", "knuckle", "ear", "face", "crown"}};

using ByPlainName = std::map<std::string, const std::vector<Vec3>*, std::less<>>;

bool is_seen(Vec3 place) { return !std::isnan(place.x); }

/// Of two that come to one name, a detector's keypoint beats the marker that was inferred from it.
ByPlainName by_plain_name(const Markers& markers) {
  ByPlainName named;
  for (const auto& [name, path] : markers) {
    if (std::ranges::count_if(path, is_seen) * 5 < std::ssize(path)) continue;
    std::string plain = lower_case(name.substr(name.rfind(':') + 1));
    const bool inferred = plain.ends_with("_study");
    if (inferred) plain.resize(plain.rfind('_'));
    std::erase_if(plain, [](unsigned char c) { return !std::isalnum(c); });
    if (!inferred || !named.contains(plain)) named[plain] = &path;
  }
  return named;
}

const std::vector<Vec3>* find_marker(const ByPlainName& named, std::string_view pattern,
                                     Side side) {
  const std::string stem(pattern.substr(1));
  const std::string word = side == Side::left ? "left" : "right";
  const auto names = pattern.starts_with('*')
                         ? std::vector{word[0] + stem, word + stem, stem + word[0], stem + word}
                         : std::vector{std::string(pattern)};
  for (const std::string& name : names)
    if (const auto found = named.find(name); found != named.end()) return found->second;
  return nullptr;
}

/// The middle of markers that are joined by pluses. Empty unless all of them are there.
std::vector<Vec3> find_middle(const ByPlainName& named, std::string_view choice, Side side,
                              float fps) {
  constexpr float cutoff_hz = 12;
  std::vector<Vec3> middle;
  const float share = 1.f / (1 + std::ranges::count(choice, '+'));
  for (const auto pattern : std::views::split(choice, '+')) {
    const std::vector<Vec3>* path = find_marker(named, std::string_view(pattern), side);
    if (!path) return {};
    const Vec3 first = *std::ranges::find_if(*path, is_seen);
    const auto whole = kalman_smooth(
        tabulate(path->size(),
                 [&](std::size_t t) { return is_seen((*path)[t]) ? (*path)[t] - first : Vec3(0); }),
        fps, cutoff_hz,
        tabulate(path->size(), [&](std::size_t t) { return is_seen((*path)[t]) ? 1.f : 0.f; }));
    middle.resize(whole.size());
    for (std::size_t t = 0; t < whole.size(); ++t) middle[t] += share * (whole[t] + first);
  }
  return middle;
}

}  // namespace

SpotPaths find_spots(const Markers& markers, float fps) {
  const nlohmann::json table = parse_json(marker_table);
  const ByPlainName named = by_plain_name(markers);
  SpotPaths spots;
  for (const Spot spot : enum_values<Spot, spot_count>) {
    const std::string choices = Field(table)[spot_names[spot]].text();
    for (const auto choice : std::views::split(choices, ' ')) {
      PerSide<std::vector<Vec3>> paths;
      for (const Side side : both_sides)
        paths[side] = find_middle(named, std::string_view(choice), side, fps);
      if (paths[Side::left].empty() || paths[Side::right].empty()) continue;
      spots[spot] = std::move(paths);
      break;
    }
  }
  return spots;
}

}  // namespace baolero::loading
