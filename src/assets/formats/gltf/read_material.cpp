#include <glm/gtc/color_space.hpp>

#include "gltf_reader.hpp"
#include "vrm/vrm_names.hpp"

namespace baolero::loading {
namespace {

Sampler read_sampler(const Field& sampler) {
  constexpr std::size_t nearest = 9728;
  constexpr std::size_t first_with_mipmaps = 9984;
  const std::size_t far = sampler["minFilter"].count(first_with_mipmaps + 3);
  return {.across = names::find<Wrap>(names::wraps, sampler["wrapS"].count(0)),
          .down = names::find<Wrap>(names::wraps, sampler["wrapT"].count(0)),
          .smooth_near = sampler["magFilter"].count(0) != nearest,
          .smooth_far = far % 2 == 1,
          .mipmaps = far >= first_with_mipmaps};
}

TextureUse read_texture_info(GltfReader& reader, const Field& info) {
  TextureUse use = read_texture(reader, info["index"]);
  const Field transform = info.extension("KHR_texture_transform");
  use.uv_set = std::min<std::size_t>(transform["texCoord"].count(info["texCoord"].count(0)), 1);
  use.offset = transform["offset"].vector(Vec2(0));
  use.scale = transform["scale"].vector(Vec2(1));
  use.rotation = transform["rotation"].number();
  return use;
}

void read_mtoon(GltfReader& reader, const Field& mtoon, Material& material) {
  material.shading = Shading::mtoon;
  material.outline_lighting_mix = 1;
  for (const auto& [name, colour] : names::mtoon_colours)
    material.*colour = mtoon[name].vector(material.*colour);
  for (const auto& [name, number] : names::mtoon_numbers)
    material.*number = mtoon[name].number(material.*number);
  for (const auto& [name, slot] : names::mtoon_textures)
    material.textures[slot] = read_texture_info(reader, mtoon[name]);
  material.shading_shift_scale = mtoon["shadingShiftTexture"]["scale"].number(1);
  const std::string outline = mtoon["outlineWidthMode"].text("none");
  if (outline == "none") material.outline_width = 0;
  material.outline_in_screen = outline == "screenCoordinates";
  material.blend_writes_depth = mtoon["transparentWithZWrite"].flag();
  material.queue_offset =
      static_cast<int>(mtoon["renderQueueOffsetNumber"].number_within(0, -9, 9));
  material.uv_scroll_per_s = {mtoon["uvAnimationScrollXSpeedFactor"].number(),
                              mtoon["uvAnimationScrollYSpeedFactor"].number()};
}

}  // namespace

TextureUse read_texture(GltfReader& reader, const Field& index) {
  if (!index.is_set() || reader.draft.wanted == Wanted::motion) return {};
  const Field root = reader.root();
  const Field texture = index.in(root["textures"]);
  Field source = texture["source"];
  for (const char* extension : {"EXT_texture_webp", names::astc})
    if (const Field better = texture.extension(extension)["source"]) source = better;
  if (!source.is_set()) {
    reader.draft.warn(texture.path() + " has no PNG, JPEG or WebP image, and is left out");
    return {};
  }
  const auto [place, fresh] = reader.textures.try_emplace(source.index(root["images"].size()));
  if (fresh) {
    const Field image = source.in(root["images"]);
    std::string bytes = image["uri"].text().empty()
                            ? std::string(reader.file.view(image["bufferView"]))
                            : reader.file.fetch(image["uri"]);
    reader.file.spend(bytes.size());
    place->second = reader.draft.add_texture(std::move(bytes), image.path());
  }
  const bool sampled = texture["sampler"].is_set() && root["samplers"].size() > 0;
  Sampler sampler = sampled ? read_sampler(texture["sampler"].in(root["samplers"])) : Sampler{};
  // UniVRM asks for no mipmaps though Unity shows them, and large textures shimmer without.
  if (sampler.smooth_far && (root.extension("VRM") || root.extension("VRMC_vrm")))
    sampler.mipmaps = true;
  return {.texture = place->second, .sampler = sampler};
}

Material read_material(GltfReader& reader, int index) {
  if (index < 0) return {.name = "default", .shading = Shading::pbr};
  const Field source = reader.root()["materials"].at(index);
  Material material{
      .name = source["name"].text(),
      .shading = source.extension("KHR_materials_unlit") ? Shading::unlit : Shading::pbr,
      .alpha_mode = names::find<AlphaMode>(names::alpha_modes, source["alphaMode"].text()),
      .alpha_cutoff = source["alphaCutoff"].number(0.5f),
      .double_sided = source["doubleSided"].flag()};
  if (auto old = read_vrm0_material(reader, index, material)) return std::move(*old);

  const Field pbr = source["pbrMetallicRoughness"];
  const Field gloss = source.extension("KHR_materials_pbrSpecularGlossiness");
  const Vec4 colour = (gloss ? gloss["diffuseFactor"] : pbr["baseColorFactor"]).vector(Vec4(1));
  material.base_colour = colour;
  material.opacity = colour.a;
  material.textures[Slot::base] =
      read_texture_info(reader, gloss ? gloss["diffuseTexture"] : pbr["baseColorTexture"]);
  const Field mtoon = source.extension(names::mtoon);
  if (!mtoon && material.shading == Shading::unlit) return material;

  material.emissive_colour =
      source["emissiveFactor"].vector(Vec3(0)) *
      source.extension("KHR_materials_emissive_strength")["emissiveStrength"].number(
          source.extension("VRMC_materials_hdr_emissiveMultiplier")["emissiveMultiplier"].number(
              1));
  if (has_srgb_emission(reader.root()))
    material.emissive_colour = glm::convertSRGBToLinear(glm::max(material.emissive_colour, 0.f));
  material.textures[Slot::emissive] = read_texture_info(reader, source["emissiveTexture"]);
  material.textures[Slot::normal] = read_texture_info(reader, source["normalTexture"]);
  material.normal_scale = source["normalTexture"]["scale"].number(1);
  if (mtoon) {
    read_mtoon(reader, mtoon, material);
  } else if (!gloss) {
    material.metallic = pbr["metallicFactor"].number_within(1, 0, 1);
    material.roughness = pbr["roughnessFactor"].number_within(1, 0, 1);
    material.textures[Slot::metal_rough] =
        read_texture_info(reader, pbr["metallicRoughnessTexture"]);
    material.textures[Slot::occlusion] = read_texture_info(reader, source["occlusionTexture"]);
    material.occlusion_strength = source["occlusionTexture"]["strength"].number_within(1, 0, 1);
  }
  return material;
}

}  // namespace baolero::loading
