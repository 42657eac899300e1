#include "baolero/avatar/outfit.hpp"
#include "baolero/cast/tailor.hpp"
#include "baolero/formats/avatar_extras.hpp"
#include "baolero/formats/gltf.hpp"
#include "baolero/formats/ktx2.hpp"
#include "baolero/formats/load.hpp"
#include "baolero/formats/outfit_file.hpp"
#include "baolero/formats/packed.hpp"
#include "support/glb.hpp"
#include "targets.hpp"

namespace baolero::fuzz {
namespace {

bool run_avatar(std::string_view bytes) {
  const auto loaded = decode_avatar(bytes, workspace() / "avatar.glb");
  if (!accepted(loaded)) return false;
  const Take take = require_performs(loaded->avatar);
  require(!describe_avatar(*loaded, true).empty(), "an avatar can be described");
  if (loaded->avatar->cutouts.empty())
    require(encode_glb(*loaded->avatar, take).starts_with("glTF"), "an avatar can be exported");
  return true;
}

bool run_packed(std::string_view bytes) {
  const bool measured = measure_gltf(bytes, workspace() / "avatar.glb").has_value();
  return run_avatar(bytes) && measured;
}

/// The animations of an avatar's own file, which a pack carries over.
bool run_avatar_extras(std::string_view bytes) {
  const std::filesystem::path path = workspace() / "avatar.glb";
  const auto loaded = decode_avatar(bytes, path);
  if (!accepted(loaded)) return false;
  const auto extras = decode_avatar_extras(bytes, path, *loaded->avatar);
  if (!accepted(extras)) return false;
  for (const AvatarAnimation& animation : extras->animations)
    require_finite(animation_frame(*loaded->avatar, animation, animation.clip.duration_s / 2).pose);
  return true;
}

Seeds avatar_extras_seeds() { return {encode_glb(*doll(), require_performs(doll()))}; }

Seeds gltf_seeds() {
  test::Glb text(encode_glb(*doll()));
  text.json["buffers"][0]["uri"] = "doll%20body.bin";
  text.json["images"][0] = {{"uri", "red.png"}};
  text.json["images"][1] = {
      {"uri",
       "data:image/png;base64,iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAIAAACQd1PeAAAA"
       "DElEQVR4nGP4z8AAAAMBAQDJ/pLvAAAAAElFTkSuQmCC"}};
  text.node("extra" + std::to_string(doll()->skeleton.joints.size() - 1))["matrix"] = {
      1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0.1, 0, 1};
  return {encode_glb(make_doll(3)), text.json.dump()};
}

Seeds vrm1_seeds() {
  return {encode_vrm(make_doll(0)), encode_vrm(make_doll(1)), encode_vrm(make_doll(2)),
          encode_vrm(make_doll(3))};
}

/// The doll has the test figure's humanoid, so it can take the figure's extension.
Seeds vrm0_seeds() {
  Avatar turned = make_doll();
  for (Joint& joint : turned.skeleton.joints) joint.rest.translation *= Vec3(-1, 1, -1);
  for (Vertex& vertex : turned.mesh.vertices) vertex.position *= Vec3(-1, 1, -1);
  test::Glb glb(encode_glb(turned));
  nlohmann::json vrm = test::figure_vrm0().json["extensions"]["VRM"];
  vrm["humanoid"]["humanBones"].erase(0);  // The figure's thumb.
  glb.json["extensions"]["VRM"] = vrm;
  glb.json["materials"][0]["name"] = "skin";
  return {glb.bytes()};
}

Seeds packed_seeds() {
  Avatar avatar = make_doll(1);
  for (Primitive& primitive : avatar.mesh.primitives)
    primitive.coarser = {{primitive.indices.begin(), primitive.indices.begin() + 3}};
  return {encode_packed(avatar, {.compress = true}), released_file("bun.vrm")};
}

bool run_ktx2(std::string_view bytes) {
  const std::optional<Image> image = decode_texture(bytes);
  if (image)
    require(std::ssize(image->pixels) == std::ptrdiff_t{image->size.width} * image->size.height,
            "a texture has all of its pixels");
  return image.has_value();
}

Seeds ktx2_seeds() {
  using namespace std::string_literals;
  const auto bytes_of = [](const auto& value) {
    return std::string(reinterpret_cast<const char*>(&value), sizeof value);
  };
  const auto file = [&](std::uint32_t supercompression, const std::string& stored) {
    ktx2::Header header{.format = ktx2::first_astc_format,
                        .width = 4,
                        .height = 3,
                        .supercompression = supercompression};
    std::ranges::copy(ktx2::magic, header.identifier.begin());
    const ktx2::Level level{sizeof(ktx2::Header) + sizeof(ktx2::Level), stored.size(), 16};
    return bytes_of(header) + bytes_of(level) + stored;
  };
  const std::string red_block = "\xfc\xfd\xff\xff\xff\xff\xff\xff\xff\xff\0\0\0\0\xff\xff"s;
  // The head of a Zstandard frame that holds 16 bytes as they are.
  const std::string frame_head = "\x28\xb5\x2f\xfd\x20\x10\x81\0\0"s;
  return {file(0, red_block), file(ktx2::zstandard, frame_head + red_block)};
}

bool run_bone_map(std::string_view bytes) {
  const auto bones = read_bone_map(write_input("bones.json", bytes));
  if (!accepted(bones)) return false;
  const auto loaded = load_avatar(workspace() / "doll.glb", *bones);
  if (accepted(loaded)) require_performs(loaded->avatar);
  return true;
}

/// The second seed holds many names, which the fuzzer can swap.
Seeds bone_map_seeds() {
  nlohmann::json whole{{"version", 1}};
  for (const Bone bone : all_bones)
    if (bone < Bone::left_thumb_metacarpal && doll()->skeleton.has(bone))
      whole["bones"][bone_name(bone)] = bone_name(bone);
  return {released_file("bone-map.json"), whole.dump()};
}

/// Each item goes on the doll and on a 2D figure. The doll also stands in for every prop.
bool run_outfit(std::string_view bytes) {
  static const auto figure =
      test::must(decode_avatar(released_file("figure/figure.json"), workspace() / "a.json")).avatar;
  auto items = decode_outfit(bytes, workspace() / "outfit.json", cut_names);
  if (!accepted(items)) return false;
  for (auto& [item, ours, prop, mount, cut, colours, length] : *items) {
    if (!ours.empty()) continue;
    if (!prop.empty()) item.solid = rigid_content(doll(), mount);
    if (cut)
      item.solid = tailored_content(
          {static_cast<Garment::Cut>(*cut), colours[0], colours[1], colours[2], length});
    for (const auto& wearer : {doll(), figure})
      if (Outfit outfit(wearer); accepted(outfit.equip(std::make_shared<const Item>(item))))
        require_performs(outfit.dressed());
  }
  return true;
}

Seeds outfit_seeds() {
  Seeds seeds = source_files("data/outfits");
  seeds.insert(seeds.end(),
               {R"({"version": 1, "items": ["crown", {"name": "parka", "skinned": "doll.glb",
                    "widen": false, "bones": {"head": "head"},
                    "hides": {"parts": ["soft"], "regions": ["head"], "swinging": ["hips"]}}]})",
                R"({"version": 1, "slot": "hat", "parent": "body", "over": "tail",
                    "layers": [{"image": "red.png", "offset": [3, 4], "z": 1}]})"});
  return seeds;
}

}  // namespace

std::vector<Target> avatar_targets() {
  return {{"gltf", run_avatar, gltf_seeds},
          {"vrm1", run_avatar, vrm1_seeds},
          {"vrm0", run_avatar, vrm0_seeds},
          {"packed", run_packed, packed_seeds},
          {"avatar-extras", run_avatar_extras, avatar_extras_seeds},
          {"ktx2", run_ktx2, ktx2_seeds},
          {"bone-map", run_bone_map, bone_map_seeds},
          {"outfit", run_outfit, outfit_seeds}};
}

}  // namespace baolero::fuzz
