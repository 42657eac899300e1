#pragma once

#include <filesystem>
#include <map>
#include <memory>

#include "baolero/avatar/avatar.hpp"
#include "baolero/core/result.hpp"

namespace baolero {

/// The name of the node for each bone. An empty name leaves the bone out.
using BoneMap = std::map<Bone, std::string>;

/// Reads `{"version": 1, "bones": {"hips": "NODE", ...}}`.
Result<BoneMap> read_bone_map(const std::filesystem::path& path);

struct LoadedAvatar {
  std::shared_ptr<const Avatar> avatar;
  std::string format;  ///< Such as "VRM 1.0".
  /// What is wrong with the file but did not stop it loading.
  std::vector<std::string> warnings;
};

/// Loads a VRM 0.x or 1.0, glTF, GLB or FBX file, going by its content. It comes out facing +Z, in
/// metres and in a T-pose. `bones` overrides the humanoid that the file names or suggests. Other
/// files are read only from its own folder and those below.
///
/// It also loads a 2D figure: a manifest, a PSD or OpenRaster file, a picture, or a folder of them.
Result<LoadedAvatar> load_avatar(const std::filesystem::path& path, const BoneMap& bones = {});

/// Like `load_avatar`, for a file that is already in memory.
Result<LoadedAvatar> decode_avatar(std::string_view bytes, const std::filesystem::path& path,
                                   const BoneMap& bones = {});

/// Loads a model that needs no humanoid, such as a prop, keeping the file's position and scale.
/// Each node becomes a joint under an added root. It has no expressions.
Result<Avatar> load_model(const std::filesystem::path& path);

/// Describes an avatar's contents, as readable text or as JSON.
std::string describe_avatar(const LoadedAvatar& loaded, bool as_json);

}  // namespace baolero
