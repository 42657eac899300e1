#pragma once

#include "baolero/avatar/item.hpp"
#include "baolero/formats/load.hpp"

/// Files of things to wear. docs/reference/outfits.md describes them.
namespace baolero {

/// An entry of an outfit file. Models and pictures are loaded; built-in content is only named.
struct ListedItem {
  Item item;
  std::string ours;  ///< The name of a built-in item. If set, no other field is.

  std::string prop;  ///< The name of a built-in prop, or a file of shapes beside the outfit file.
  Mount mount;

  std::optional<std::size_t> cut;  ///< An index into the `cuts` given to `decode_outfit`.
  std::array<Vec3, 3> colours{};   ///< Main, trim and accent.
  float length = 0;
};

/// Parses an outfit file. It reads other files only from the folder of `path` and those below.
Result<std::vector<ListedItem>> decode_outfit(std::string_view text,
                                              const std::filesystem::path& path,
                                              std::span<const std::string_view> cuts);

/// Loads a glTF, GLB, VRM or FBX file for `skinned_content`. It may have only some humanoid bones.
Result<std::shared_ptr<const Avatar>> load_skinned_part(const std::filesystem::path& path,
                                                        const BoneMap& bones = {});

/// Loads a skinned model as outerwear that hides what it covers, in a slot named after the file.
Result<Item> load_skinned_item(const std::filesystem::path& path);

}  // namespace baolero
