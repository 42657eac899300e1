#include "baolero/formats/load.hpp"

#include "baolero/core/limits.hpp"
#include "baolero/platform/whole_file.hpp"
#include "figure/figure_draft.hpp"
#include "native/typed_json.hpp"

namespace baolero {

using namespace loading;

Draft loading::read_draft(std::string_view bytes, const std::filesystem::path& path,
                          Wanted wanted) {
  if (bytes.starts_with("glTF")) return read_gltf(bytes, path, wanted);
  if (bytes.starts_with("Kaydara FBX") || bytes.substr(0, 1000).contains("FBXHeaderExtension"))
    return read_fbx(bytes, path, wanted);
  if (kind_of_figure(bytes) == FigureKind::manifest)
    throw BadFile("it is a 2D figure", "Give it as --avatar.");
  if (trimmed(decode_text(bytes.substr(0, 4096))).starts_with('{')) {
    const std::string text = decode_text(bytes);
    // glTF has its version in "asset". Our own files have theirs at the top.
    if (text.contains("\"version\"") && !text.contains("\"asset\"") && !text.contains("\"nodes\""))
      throw BadFile(
          "it is not glTF 2, and its \"format\" is missing or not known",
          R"(Type "format": "baolero-motion" in a motion, and "format": "baolero-figure" )"
          "in a 2D figure.");
    return read_gltf(text, path, wanted);
  }
  if (bytes.starts_with("PK"))
    throw BadFile("it is a zip or a VRoid project", "Unpack it, or export a VRM from it.");
  if (bytes.starts_with("version https://git-lfs"))
    throw BadFile("it is a Git LFS pointer", "Download the file itself.");
  if (wanted == Wanted::motion)
    throw BadFile("it is not a motion file", "Give a BVH, VRMA, glTF, GLB, FBX, TRC or JSON file.");
  if (wanted == Wanted::model) throw BadFile("it is not a model", "Give a glTF or GLB file.");
  throw BadFile("it is not an avatar",
                "Give a VRM, glTF, GLB or FBX file, or a PSD, OpenRaster or PNG figure.");
}

Result<BoneMap> read_bone_map(const std::filesystem::path& path) {
  const auto bytes = read_whole_file(path, limits::max_settings_bytes);
  if (!bytes) return std::unexpected(bytes.error());
  const auto read = [](const Field& root) {
    constexpr const char* example =
        R"(A bone map is JSON such as {"version": 1, "bones": {"head": "NODE"}}.)";
    if (root["version"].count(1) != 1) root["version"].refuse("is not 1", example);
    for (const auto& [key, value] : root.members())
      if (find_bone(key)) value.refuse("is outside \"bones\"", example);
    if (!root["bones"]) root["bones"].refuse("is missing", example);
    BoneMap found;
    for (const auto& [name, node] : root["bones"].members()) {
      const auto bone = find_bone(name);
      if (!bone) node.refuse("is not the name of a VRM bone", suggest_bone(name));
      found[*bone] = node.text();
    }
    return found;
  };
  return attempt(path, [&] { return read_typed_json(*bytes, "docs/reference/avatars.md", read); });
}

Result<LoadedAvatar> decode_avatar(std::string_view bytes, const std::filesystem::path& path,
                                   const BoneMap& bones) {
  return attempt(path, [&] {
    if (kind_of_figure(bytes) != FigureKind::none) return read_figure(bytes, path);
    Draft draft = read_draft(bytes, path, Wanted::avatar);
    map_humanoid(draft, bones);
    guess_expressions(draft);
    settle(draft);
    if (draft.avatar.name.empty()) draft.avatar.name = path.stem().string();
    return LoadedAvatar{std::make_shared<const Avatar>(std::move(draft.avatar)), draft.format,
                        draft.warnings};
  });
}

Result<LoadedAvatar> load_avatar(const std::filesystem::path& path, const BoneMap& bones) {
  if (std::error_code error; std::filesystem::is_directory(path, error))
    return attempt(path, [&] { return read_figure(path); });
  return read_whole_file(path, limits::max_avatar_bytes).and_then([&](const std::string& bytes) {
    return decode_avatar(bytes, path, bones);
  });
}

Result<Avatar> load_model(const std::filesystem::path& path) {
  return attempt_file(path, limits::max_avatar_bytes, [&](const std::string& bytes) {
    Draft draft = read_draft(bytes, path, Wanted::model);
    settle_plain(draft);
    Avatar& read = draft.avatar;
    return Avatar{.name = read.name.empty() ? path.stem().string() : read.name,
                  .credits = std::move(read.credits),
                  .skeleton = {std::move(read.skeleton.joints)},
                  .mesh = std::move(read.mesh),
                  .textures = std::move(read.textures),
                  .expressions = {}};
  });
}

}  // namespace baolero
