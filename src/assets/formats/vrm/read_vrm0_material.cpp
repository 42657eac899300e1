#include <charconv>
#include <glm/gtc/color_space.hpp>
#include <set>

#include "gltf/gltf_reader.hpp"

/// VRM 0.x keeps Unity's shader properties. Their colours are sRGB, except for emission, and their
/// v runs up.
namespace baolero::loading {
namespace {

Vec4 read_colour(const Field& colour, Vec4 fallback) {
  const Vec4 stored = glm::max(colour.vector(fallback), 0.f);
  return {glm::convertSRGBToLinear(Vec3(stored)), stored.a};
}

bool writes_depth_when_blended(const Field& source) {
  const Field number = source["floatProperties"];
  return source["shader"].text().ends_with("ZWrite") ||
         number["_ZWrite"].number(number["_BlendMode"].number() == 3 ? 1 : 0) == 1;
}

/// Unity's queue is any number, and MToon 1.0's a small offset, so only the order is kept.
int queue_offset(const Field& all, const Field& own, bool writes_depth) {
  const float queue = own["renderQueue"].number();
  std::set<float> beyond;
  for (const Field& other : all.items()) {
    const float theirs = other["renderQueue"].number();
    const bool same_kind = theirs > 2500 && writes_depth_when_blended(other) == writes_depth;
    if (same_kind && (writes_depth ? theirs < queue : theirs > queue)) beyond.insert(theirs);
  }
  return std::min(static_cast<int>(beyond.size()), 9) * (writes_depth ? 1 : -1);
}

void read_mtoon(const Field& source, Material& material) {
  const Field number = source["floatProperties"];
  const auto colour = [&](const char* name, Vec3 fallback) -> Vec3 {
    return read_colour(source["vectorProperties"][name], {fallback, 1});
  };
  material.shading = Shading::mtoon;
  material.alpha_mode = AlphaMode::opaque;
  const float mode = number["_BlendMode"].number();
  if (source["keywordMap"]["_ALPHATEST_ON"].flag(mode == 1)) material.alpha_mode = AlphaMode::mask;
  if (source["keywordMap"]["_ALPHABLEND_ON"].flag(mode >= 2))
    material.alpha_mode = AlphaMode::blend;
  material.double_sided = number["_CullMode"].number(2) != 2;
  material.shade_colour = colour("_ShadeColor", {0.97f, 0.81f, 0.86f});
  material.emissive_colour =
      glm::max(source["vectorProperties"]["_EmissionColor"].vector(Vec4(0)), 0.f);
  material.normal_scale = number["_BumpScale"].number(1);

  // The old ramp runs from the shift to a top that toony pulls down to it.
  const float bottom = number["_ShadeShift"].number();
  const float top = std::lerp(1.f, bottom, number["_ShadeToony"].number(0.9f));
  material.shading_toony = std::clamp(1 - (top - bottom) / 2, 0.f, 1.f);
  material.shading_shift = -(top + bottom) / 2;
  material.gi_equalisation = 1 - number["_IndirectLightIntensity"].number_within(0.1f, 0, 1);

  material.rim_colour = colour("_RimColor", Vec3(0));
  material.rim_power = number["_RimFresnelPower"].number(1);
  material.rim_lift = number["_RimLift"].number();
  material.rim_lighting_mix = number["_RimLightingMix"].number();

  // The width is in centimetres, or in hundredths of half the picture's height.
  const float outline = number["_OutlineWidthMode"].number();
  material.outline_in_screen = outline == 2;
  if (outline == 1 || outline == 2)
    material.outline_width = number["_OutlineWidth"].number() * (outline == 2 ? 0.005f : 0.01f);
  material.outline_colour = colour("_OutlineColor", Vec3(0));
  material.outline_lighting_mix =
      number["_OutlineColorMode"].number() == 1 ? number["_OutlineLightingMix"].number(1) : 0;

  material.uv_scroll_per_s = {number["_UvAnimScrollX"].number(),
                              -number["_UvAnimScrollY"].number()};
  material.uv_turn_per_s = 2 * pi * number["_UvAnimRotation"].number();
}

/// Unity's own unlit shaders, and their copies in early UniVRM.
bool is_old_unlit(const std::string& shader) {
  return shader == "Unlit/Color" || shader == "Unlit/Texture" ||
         shader.starts_with("Unlit/Transparent") || shader.starts_with("VRM/Unlit");
}

void read_old_textures(GltfReader& reader, const Field& source, Material& material) {
  const Vec4 tiling = source["vectorProperties"]["_MainTex"].vector(Vec4(0, 0, 1, 1));
  for (const auto& [name, slot] : {std::pair("_MainTex", Slot::base),
                                   {"_ShadeTexture", Slot::shade},
                                   {"_BumpMap", Slot::normal},
                                   {"_EmissionMap", Slot::emissive},
                                   {"_SphereAdd", Slot::matcap},
                                   {"_RimTexture", Slot::rim},
                                   {"_OutlineWidthTexture", Slot::outline_width},
                                   {"_UvAnimMaskTexture", Slot::uv_mask}}) {
    TextureUse& use = material.textures[slot] =
        read_texture(reader, source["textureProperties"][name]);
    if (slot == Slot::matcap) continue;
    use.offset = {tiling.x, 1 - tiling.w - tiling.y};
    use.scale = {tiling.z, tiling.w};
  }
  // Many authors set only the main texture, so UniVRM's migration shades with that one too.
  if (material.shading == Shading::mtoon && !material.textures[Slot::shade].used())
    material.textures[Slot::shade] = material.textures[Slot::base];
}

}  // namespace

bool has_srgb_emission(const Field& root) {
  constexpr std::string_view prefix = "UniVRM-0.";
  constexpr int first_linear_version = 107;
  const std::string exporter = root.extension("VRM")["exporterVersion"].printed();
  int version = first_linear_version;
  if (exporter.starts_with(prefix))
    std::from_chars(exporter.data() + prefix.size(), exporter.data() + exporter.size(), version);
  return version < first_linear_version;
}

void drop_unlit_vertex_colours(GltfReader& reader, const Field& vrm) {
  Mesh& mesh = reader.draft.avatar.mesh;
  for (const auto& [material, primitive] : reader.primitives) {
    if (material < 0 || !is_old_unlit(vrm["materialProperties"].at(material)["shader"].text()))
      continue;
    for (const std::uint32_t index : mesh.primitives[primitive].indices)
      mesh.vertices[index].colour = Vec4(1);
  }
}

std::optional<Material> read_vrm0_material(GltfReader& reader, int index, Material plain) {
  if (reader.root().extension("VRMC_vrm")) return std::nullopt;
  const Field all = reader.root().extension("VRM")["materialProperties"];
  const Field source = all.at(index);
  const std::string shader = source["shader"].text();
  if (shader == "VRM/MToon") {
    read_mtoon(source, plain);
  } else if (is_old_unlit(shader)) {
    plain.shading = Shading::unlit;
    plain.alpha_mode = shader.contains("Transparent") ? AlphaMode::blend : AlphaMode::opaque;
    if (shader.contains("Cutout")) plain.alpha_mode = AlphaMode::mask;
  } else {
    return std::nullopt;
  }
  // The other unlit shaders have no colour, though a material may remember one.
  const bool tinted =
      plain.shading == Shading::mtoon || shader == "Unlit/Color" || shader.ends_with("ZWrite");
  const Vec4 base = tinted ? read_colour(source["vectorProperties"]["_Color"], Vec4(1)) : Vec4(1);
  plain.base_colour = base;
  plain.opacity = base.a;
  plain.alpha_cutoff = source["floatProperties"]["_Cutoff"].number(0.5f);
  if (plain.alpha_mode == AlphaMode::blend) {
    reader.file.spend(100 * all.size());
    plain.blend_writes_depth = writes_depth_when_blended(source);
    plain.queue_offset = queue_offset(all, source, plain.blend_writes_depth);
  }
  if (shader != "Unlit/Color") read_old_textures(reader, source, plain);
  return plain;
}

}  // namespace baolero::loading
