#pragma once

#include "baolero/avatar/item.hpp"
#include "baolero/formats/load.hpp"

/// Files of things to wear. docs/reference/outfits.md describes them.
namespace baolero {

/// An item, with its content if that comes from models and pictures. The rest is only named.
struct ListedItem {
  Item item;
  std::string ours;  ///< It is the item of ours that has this name, and nothing else is set.

  std::string prop;  ///< One of ours, or a file of shapes beside the outfit's.
  Mount mount;

  std::optional<std::size_t> cut;  ///< Among those that the reader was given.
  std::array<Vec3, 3> colours{};   ///< Main, trim and accent.
  float length = 0;
};

/// Other files are read only from the folder of `path` and those below.
Result<std::vector<ListedItem>> decode_outfit(std::string_view text,
                                              const std::filesystem::path& path,
                                              std::span<const std::string_view> cuts);

/// A glTF, GLB, VRM or FBX file for `skinned_content`. Its skeleton may be a part of a humanoid.
Result<std::shared_ptr<const Avatar>> load_skinned_part(const std::filesystem::path& path,
                                                        const BoneMap& bones = {});

/// A skinned part by itself: outerwear in a slot of the file's name, which hides what it covers.
Result<Item> load_skinned_item(const std::filesystem::path& path);

}  // namespace baolero
