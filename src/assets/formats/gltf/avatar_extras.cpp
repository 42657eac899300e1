#include "baolero/formats/avatar_extras.hpp"

#include <algorithm>

#include "baolero/formats/packed.hpp"
#include "fit_animations.hpp"
#include "gltf_file.hpp"

namespace baolero {
namespace loading {
namespace {

/// The extensions whose meaning an `Avatar` holds, or that only say how the data is stored.
constexpr auto held_extensions = std::to_array<std::string_view>(
    {"EXT_meshopt_compression", "EXT_texture_astc", "EXT_texture_webp",
     "KHR_draco_mesh_compression", "KHR_materials_emissive_strength", "KHR_materials_unlit",
     "KHR_mesh_quantization", "KHR_meshopt_compression", "KHR_texture_basisu",
     "KHR_texture_transform", "VRM", "VRMC_materials_hdr_emissiveMultiplier",
     "VRMC_materials_mtoon", "VRMC_node_constraint", "VRMC_springBone",
     "VRMC_springBone_extended_collider", "VRMC_vrm"});

/// The bytes of a VRM's thumbnail. They are empty if it names no image that is there.
std::string read_thumbnail(GltfFile& file) {
  const Field root = file.root();
  Field index = root.extension("VRMC_vrm")["meta"]["thumbnailImage"];
  if (const Field old = root.extension("VRM")["meta"]["texture"];
      old.is_within(root["textures"].size()))
    index = old.in(root["textures"])["source"];
  if (!index.is_within(root["images"].size())) return {};
  const Field image = index.in(root["images"]);
  return image["uri"].text().empty() ? std::string(file.view(image["bufferView"]))
                                     : file.fetch(image["uri"]);
}

void read_gltf_extras(GltfFile& file, AvatarExtras& extras) {
  const Field root = file.root();
  for (const Field& used : root["extensionsUsed"].items())
    if (const std::string name = used.text(); !std::ranges::contains(held_extensions, name))
      extras.left_out.push_back(printable(name, '?'));
  if (root["cameras"].size() > 0) extras.left_out.emplace_back("its cameras");
  if (root["scenes"].size() > 1) extras.left_out.emplace_back("its other scenes");

  const auto bytes = attempt({}, [&] { return read_thumbnail(file); });
  if (bytes && bytes->empty()) return;
  if (auto image = bytes ? decode_texture(*bytes) : std::nullopt)
    extras.thumbnail = {std::move(*image), *bytes};
  else
    extras.left_out.emplace_back("its thumbnail, which cannot be read");
}

}  // namespace
}  // namespace loading

TakeFrame animation_frame(const Avatar& avatar, const AvatarAnimation& animation, float time_s) {
  TakeFrame frame{rest_pose(avatar.skeleton)};
  evaluate(animation.clip, time_s, frame.pose);
  for (const Morph& morph : avatar.mesh.morphs) frame.morph_weights.push_back(morph.rest_weight);
  for (const auto& [morph, keys] : animation.morphs)
    frame.morph_weights[morph] = keys.at(time_s, frame.morph_weights[morph]);
  return frame;
}

Result<AvatarExtras> decode_avatar_extras(std::string_view bytes, const std::filesystem::path& path,
                                          const Avatar& avatar) {
  return loading::attempt(path, [&] {
    AvatarExtras extras{loading::fit_animations(
        loading::read_draft(bytes, path, loading::Wanted::motion), avatar.skeleton)};
    const bool binary = bytes.starts_with("glTF");
    if (binary || trimmed(decode_text(bytes.substr(0, 4096))).starts_with('{')) {
      const std::string text = binary ? "" : decode_text(bytes);
      loading::GltfFile file(binary ? bytes : text, path);
      loading::read_gltf_extras(file, extras);
    }
    return extras;
  });
}

}  // namespace baolero
