#pragma once

#include <string>

#include "baolero/core/enum_array.hpp"
#include "baolero/core/image.hpp"

namespace baolero {

struct Texture {
  Image image;
  /// The PNG, JPEG or WebP file that it came from, which exports reuse. Empty if there is none.
  std::string file;
};

/// What a material uses a texture for.
// clang-format off
enum class Slot : std::uint8_t {
  base, shade, shading_shift, normal, emissive, matcap, rim, outline_width, uv_mask,
  metal_rough, occlusion,
};
// clang-format on
inline constexpr std::size_t slot_count = 11;
inline constexpr auto all_slots = enum_values<Slot, slot_count>;

/// Whether a slot's texture holds sRGB colour, as opposed to linear data.
constexpr bool holds_colour(Slot slot) {
  return slot <= Slot::shade || (slot >= Slot::emissive && slot <= Slot::rim);
}

enum class Wrap : std::uint8_t { repeat, mirror, clamp };

struct Sampler {
  Wrap across = Wrap::repeat;
  Wrap down = Wrap::repeat;
  bool smooth_near = true;
  bool smooth_far = true;
  bool mipmaps = true;

  auto operator<=>(const Sampler&) const = default;
};

/// A material's reference to a texture. UVs are transformed as in KHR_texture_transform.
struct TextureUse {
  int texture = -1;
  int uv_set = 0;
  Sampler sampler;
  Vec2 offset{0};
  Vec2 scale{1};
  float rotation = 0;

  bool used() const { return texture >= 0; }
  bool operator==(const TextureUse&) const = default;
};

enum class Shading : std::uint8_t { mtoon, unlit, pbr };
enum class AlphaMode : std::uint8_t { opaque, mask, blend };

/// Each value has the meaning that glTF or VRM's MToon 1.0 gives it. Colours are linear.
struct Material {
  std::string name;
  Shading shading = Shading::mtoon;
  Vec3 base_colour{1};
  float opacity = 1;
  AlphaMode alpha_mode = AlphaMode::opaque;
  float alpha_cutoff = 0.5f;
  bool double_sided = false;
  Vec3 emissive_colour{0};
  float normal_scale = 1;
  EnumArray<Slot, TextureUse, slot_count> textures;
  /// Marks part of a set, which replaces the backdrop and casts no shadow. It is not saved.
  bool scenery = false;
  /// Draws only the shadow, as for the hidden body of a 2D figure. It is not saved.
  bool unseen = false;

  // PBR only.
  float metallic = 0;
  float roughness = 0.9f;
  float occlusion_strength = 1;

  // MToon only.
  Vec3 shade_colour{1};
  float shading_shift = 0;
  float shading_shift_scale = 1;
  float shading_toony = 0.9f;
  float gi_equalisation = 0.9f;
  Vec3 matcap_colour{1};
  Vec3 rim_colour{0};
  float rim_power = 5;
  float rim_lift = 0;
  float rim_lighting_mix = 1;
  Vec3 outline_colour{0};
  float outline_width = 0;  ///< In metres, or in picture heights if `outline_in_screen`.
  bool outline_in_screen = false;
  float outline_lighting_mix = 0;
  bool blend_writes_depth = false;
  int queue_offset = 0;
  Vec2 uv_scroll_per_s{0};
  float uv_turn_per_s = 0;

  bool operator==(const Material&) const = default;
};

}  // namespace baolero
