#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "baolero/core/result.hpp"

namespace baolero {

enum class TextureFormat : std::uint8_t { keep, webp, astc };

/// A platform's formats and budgets; see docs/reference/packs.md. A budget of 0 means no limit.
struct Profile {
  std::string name;

  TextureFormat format = TextureFormat::keep;
  int max_side_px = 8192;
  int atlas_side_px = 512;
  float webp_quality = 85;
  int astc_block_px = 6;
  int fallback_side_px = 128;

  float precision_m = 0;
  int normal_bits = 12;
  std::size_t max_triangles = 0;
  float max_error_m = 0.005f;
  std::size_t max_draws = 0;
  std::size_t max_bones_per_draw = 0;
  std::vector<float> levels;
  bool keep_unused_morphs = false;
  bool keep_unused_bones = false;

  float tolerance_m = 0.001f;
  bool compress = false;
};

inline constexpr float min_tolerance_mm = 0.01f;
inline constexpr float max_tolerance_mm = 100;

/// Loads a built-in profile by name, or a profile from a file.
Result<Profile> load_profile(const std::string& name);

}  // namespace baolero
