#include "baolero/codecs/png.hpp"
#include "glb_builder.hpp"
#include "image/image_codecs.hpp"
#include "vrm/vrm_names.hpp"

namespace baolero {
namespace {

Json write_sampler(const Sampler& sampler) {
  const int with_mipmaps = sampler.smooth_far ? 9987 : 9984;
  return {
      {"magFilter", sampler.smooth_near ? 9729 : 9728},
      {"minFilter", sampler.mipmaps ? with_mipmaps : 9728 + static_cast<int>(sampler.smooth_far)},
      {"wrapS", names::wraps[static_cast<int>(sampler.across)]},
      {"wrapT", names::wraps[static_cast<int>(sampler.down)]}};
}

/// Sets `owner[name]` if the texture is used, with one more number if that has a name.
void write_texture(GlbBuilder& glb, Json& owner, const char* name, const TextureUse& use,
                   const char* number_name = nullptr, float number = 1) {
  if (!use.used()) return;
  Json& document = glb.document();
  Json texture{{"sampler", intern(document["samplers"], write_sampler(use.sampler))}};
  const Json& image = document["images"][use.texture];
  if (image["mimeType"] == "image/webp" || image["mimeType"] == "image/ktx2") {
    const char* extension = image["mimeType"] == "image/webp" ? "EXT_texture_webp" : names::astc;
    glb.extend(texture, extension)["source"] = use.texture;
    if (image.contains("extras"))
      texture["source"] = image["extras"]["fallback"];
    else
      glb.require(extension);
  } else {
    texture["source"] = use.texture;
  }
  Json& info =
      owner[name] = {{"index", intern(document["textures"], texture)}, {"texCoord", use.uv_set}};
  if (number_name) info[number_name] = number;
  if (use.offset != Vec2(0) || use.scale != Vec2(1) || use.rotation != 0)
    glb.extend(info, "KHR_texture_transform") = {{"offset", to_array(use.offset)},
                                                 {"scale", to_array(use.scale)},
                                                 {"rotation", use.rotation}};
}

Json write_mtoon(GlbBuilder& glb, const Material& material) {
  const char* outline = material.outline_in_screen ? "screenCoordinates" : "worldCoordinates";
  Json mtoon{{"specVersion", "1.0"},
             {"outlineWidthMode", material.outline_width > 0 ? outline : "none"},
             {"transparentWithZWrite", material.blend_writes_depth},
             {"renderQueueOffsetNumber", material.queue_offset},
             {"uvAnimationScrollXSpeedFactor", material.uv_scroll_per_s.x},
             {"uvAnimationScrollYSpeedFactor", material.uv_scroll_per_s.y}};
  for (const auto& [name, colour] : names::mtoon_colours) mtoon[name] = to_array(material.*colour);
  for (const auto& [name, number] : names::mtoon_numbers) mtoon[name] = material.*number;
  for (const auto& [name, slot] : names::mtoon_textures)
    write_texture(glb, mtoon, name, material.textures[slot],
                  slot == Slot::shading_shift ? "scale" : nullptr, material.shading_shift_scale);
  return mtoon;
}

Json write_material(GlbBuilder& glb, const Material& material) {
  Json pbr{{"baseColorFactor",
            to_array(glm::clamp(Vec4(material.base_colour, material.opacity), 0.f, 1.f))},
           {"metallicFactor", material.metallic},
           {"roughnessFactor", material.roughness}};
  write_texture(glb, pbr, "baseColorTexture", material.textures[Slot::base]);
  write_texture(glb, pbr, "metallicRoughnessTexture", material.textures[Slot::metal_rough]);
  const Vec3 glow = glm::max(material.emissive_colour, 0.f);
  const float strength = std::max({glow.r, glow.g, glow.b, 1.f});
  Json written{{"name", material.name},
               {"pbrMetallicRoughness", pbr},
               {"alphaMode", names::alpha_modes[static_cast<int>(material.alpha_mode)]},
               {"doubleSided", material.double_sided},
               {"emissiveFactor", to_array(glow / strength)}};
  if (material.alpha_mode == AlphaMode::mask)
    written["alphaCutoff"] = std::max(material.alpha_cutoff, 0.f);
  if (strength > 1)
    glb.extend(written, "KHR_materials_emissive_strength")["emissiveStrength"] = strength;
  write_texture(glb, written, "emissiveTexture", material.textures[Slot::emissive]);
  write_texture(glb, written, "normalTexture", material.textures[Slot::normal], "scale",
                material.normal_scale);
  write_texture(glb, written, "occlusionTexture", material.textures[Slot::occlusion], "strength",
                material.occlusion_strength);
  if (material.shading == Shading::unlit) glb.extend(written, "KHR_materials_unlit");
  if (material.shading == Shading::mtoon)
    glb.extend(written, names::mtoon) = write_mtoon(glb, material);
  return written;
}

}  // namespace

void add_images(GlbBuilder& glb, std::span<const Texture> textures,
                std::span<const std::string> fallbacks) {
  const auto add = [&](const std::string& file) {
    const int view = glb.add_view(std::as_bytes(std::span(file)));
    glb.document()["images"].push_back({{"bufferView", view}, {"mimeType", image_type(file)}});
    return glb.document()["images"].size() - 1;
  };
  for (const Texture& texture : textures)
    add(texture.file.empty() ? encode_png(texture.image, PngEffort::small).value() : texture.file);
  for (std::size_t i = 0; i < fallbacks.size(); ++i) {
    if (fallbacks[i].empty()) continue;
    const std::size_t image = add(fallbacks[i]);
    glb.document()["images"][i]["extras"]["fallback"] = image;
  }
}

int add_material(GlbBuilder& glb, const Material& material) {
  Json written = write_material(glb, material);
  Json& materials = glb.document()["materials"];
  materials.push_back(std::move(written));
  return static_cast<int>(materials.size()) - 1;
}

}  // namespace baolero
