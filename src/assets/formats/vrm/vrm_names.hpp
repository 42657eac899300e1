#pragma once

#include <array>

#include "baolero/avatar/expression.hpp"

/// The names that glTF and VRM 1.0 give things, for the reader and the writer.
namespace baolero::names {

inline constexpr const char* mtoon = "VRMC_materials_mtoon";
inline constexpr const char* astc = "EXT_texture_astc";

inline constexpr auto mtoon_colours = std::to_array<std::pair<const char*, Vec3 Material::*>>(
    {{"shadeColorFactor", &Material::shade_colour},
     {"matcapFactor", &Material::matcap_colour},
     {"parametricRimColorFactor", &Material::rim_colour},
     {"outlineColorFactor", &Material::outline_colour}});

inline constexpr auto mtoon_numbers = std::to_array<std::pair<const char*, float Material::*>>(
    {{"shadingShiftFactor", &Material::shading_shift},
     {"shadingToonyFactor", &Material::shading_toony},
     {"giEqualizationFactor", &Material::gi_equalisation},
     {"parametricRimFresnelPowerFactor", &Material::rim_power},
     {"parametricRimLiftFactor", &Material::rim_lift},
     {"rimLightingMixFactor", &Material::rim_lighting_mix},
     {"outlineWidthFactor", &Material::outline_width},
     {"outlineLightingMixFactor", &Material::outline_lighting_mix},
     {"uvAnimationRotationSpeedFactor", &Material::uv_turn_per_s}});

inline constexpr auto mtoon_textures = std::to_array<std::pair<const char*, Slot>>(
    {{"shadeMultiplyTexture", Slot::shade},
     {"shadingShiftTexture", Slot::shading_shift},
     {"matcapTexture", Slot::matcap},
     {"rimMultiplyTexture", Slot::rim},
     {"outlineWidthMultiplyTexture", Slot::outline_width},
     {"uvAnimationMaskTexture", Slot::uv_mask}});

/// These are in the order of their enumerations.
inline constexpr std::array alpha_modes{"OPAQUE", "MASK", "BLEND"};
inline constexpr std::array<std::size_t, 3> wraps{10497, 33648, 33071};
inline constexpr std::array tints{"color",       "emissionColor", "shadeColor",
                                  "matcapColor", "rimColor",      "outlineColor"};
inline constexpr std::array overrides{"none", "block", "blend"};
inline constexpr std::array override_groups{"overrideMouth", "overrideBlink", "overrideLookAt"};
inline constexpr std::array viewers{"auto", "both", "thirdPersonOnly", "firstPersonOnly"};
inline constexpr std::array constraint_kinds{"roll", "aim", "rotation"};

inline constexpr auto range_maps = std::to_array<std::pair<const char*, RangeMap LookAt::*>>(
    {{"HorizontalInner", &LookAt::inward},
     {"HorizontalOuter", &LookAt::outward},
     {"VerticalDown", &LookAt::down},
     {"VerticalUp", &LookAt::up}});

/// The value whose name this is, or the first.
template <class Enum>
Enum find(const auto& list, const auto& name) {
  for (std::size_t i = 0; i < list.size(); ++i)
    if (name == list[i]) return static_cast<Enum>(i);
  return Enum{};
}

}  // namespace baolero::names
