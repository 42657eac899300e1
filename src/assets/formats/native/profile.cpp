#include "baolero/formats/profile.hpp"

#include <algorithm>
#include <format>

#include "baolero/formats/packed.hpp"
#include "typed_json.hpp"

namespace baolero {
namespace loading {
namespace {

constexpr auto our_profiles = std::to_array<std::pair<std::string_view, std::string_view>>({
#include "profiles.inc"
});

/// A slip in a profile is refused, where an avatar's would be clamped.
template <class T>
void read_setting(const Field& field, T& value, double least, double most, float unit = 1) {
  if (!field) return;
  const float number = field.number();
  if (number < static_cast<float>(least) || number > static_cast<float>(most))
    field.refuse(std::format("is not from {} to {}", least, most));
  if (std::is_integral_v<T> && number != std::floor(number)) field.refuse("is not a whole number");
  value = static_cast<T>(number * unit);
}

void read_texture_settings(const Field& source, Profile& profile) {
  source.allow_only({"format", "maxSide", "atlasSide", "quality", "block", "fallbackSide"});
  constexpr auto formats = std::to_array<std::string_view>({"keep", "webp", "astc"});
  const auto* format = std::ranges::find(formats, source["format"].text("keep"));
  if (format == formats.end()) source["format"].refuse("is not keep, webp or astc");
  profile.format = static_cast<TextureFormat>(format - formats.begin());
  read_setting(source["maxSide"], profile.max_side_px, 16, limits::max_texture_side_px);
  read_setting(source["atlasSide"], profile.atlas_side_px, 0, limits::max_texture_side_px);
  profile.atlas_side_px = std::min(profile.atlas_side_px, profile.max_side_px);
  read_setting(source["quality"], profile.webp_quality, 0, 100);
  read_setting(source["block"], profile.astc_block_px, 4, 12);
  if (profile.astc_block_px > 6 && profile.astc_block_px % 2 == 1)
    source["block"].refuse("is not 4, 5, 6, 8, 10 or 12");
  read_setting(source["fallbackSide"], profile.fallback_side_px, 0, limits::max_texture_side_px);
}

void read_mesh_settings(const Field& source, Profile& profile) {
  source.allow_only({"precisionMm", "normalBits", "maxTriangles", "maxErrorMm", "maxDraws",
                     "maxBonesPerDraw", "levels", "keepUnusedMorphs", "keepUnusedBones"});
  read_setting(source["precisionMm"], profile.precision_m, 0, 10, 1e-3f);
  read_setting(source["normalBits"], profile.normal_bits, 4, 16);
  read_setting(source["maxTriangles"], profile.max_triangles, 1, limits::max_avatar_triangles);
  read_setting(source["maxErrorMm"], profile.max_error_m, 0, 100, 1e-3f);
  read_setting(source["maxDraws"], profile.max_draws, 1, limits::max_avatar_materials);
  // One triangle may have twelve.
  read_setting(source["maxBonesPerDraw"], profile.max_bones_per_draw, 12, limits::max_avatar_nodes);
  if (source["levels"].size() > max_coarser_levels)
    source["levels"].refuse(std::format("has over {} levels", max_coarser_levels));
  for (float last = 1; const Field& level : source["levels"].items()) {
    if (level.number() <= 0 || level.number() >= last)
      level.refuse("is not between 0 and the level before it, or 1");
    profile.levels.push_back(last = level.number());
  }
  profile.keep_unused_morphs = source["keepUnusedMorphs"].flag();
  profile.keep_unused_bones = source["keepUnusedBones"].flag();
}

Profile read_profile_root(const Field& root, const std::string& name) {
  check_version(root["version"], 1);
  root.allow_only({"version", "textures", "mesh", "motion", "compress"});
  Profile profile{.name = name, .compress = root["compress"].flag()};
  read_texture_settings(root["textures"], profile);
  read_mesh_settings(root["mesh"], profile);
  root["motion"].allow_only({"toleranceMm"});
  read_setting(root["motion"]["toleranceMm"], profile.tolerance_m, 0.01, max_tolerance_mm, 1e-3f);
  return profile;
}

Profile read_profile(std::string_view text, const std::string& name) {
  return read_typed_json(text, "docs/reference/packs.md",
                         [&](const Field& root) { return read_profile_root(root, name); });
}

}  // namespace
}  // namespace loading

Result<Profile> load_profile(const std::string& name) {
  std::vector<std::string> known;
  for (const auto& [own, text] : loading::our_profiles) {
    if (own == lower_case(name)) return loading::read_profile(text, std::string(own));
    known.emplace_back(own);
  }
  if (std::error_code error;
      !name.contains('.') && !name.contains('/') && !std::filesystem::exists(name, error))
    return fail("there is no profile called \"" + name + "\".", suggest(name, known));
  return loading::attempt_file(name, limits::max_settings_bytes, [&](const std::string& text) {
    return loading::read_profile(text, name);
  });
}

}  // namespace baolero
