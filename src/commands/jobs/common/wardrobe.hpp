#pragma once

#include <filesystem>

#include "baolero/avatar/outfit.hpp"
#include "baolero/core/monitor.hpp"
#include "baolero/jobs/choices.hpp"

namespace baolero {

/// The items of one of ours by its name, of an outfit's file, or a skinned model as one item. A
/// file reads others only from its own folder and those below.
Result<std::vector<SharedItem>> open_items(const std::filesystem::path& name);

/// The avatar in all the items of these names and files.
Result<std::shared_ptr<const Avatar>> dress(std::shared_ptr<const Avatar> avatar,
                                            std::span<const std::filesystem::path> outfits);

/// `NAME=OUTFIT` as its two parts, if one of the names is that or has that stem. Else the first is
/// empty.
std::pair<std::string, std::filesystem::path> split_wearer(const std::filesystem::path& outfit,
                                                           std::span<const std::string> names);

/// Dresses each member in the items that fit it, of those that are for it or for all. It fails on
/// one that fits nobody.
Result<> dress_group(std::span<std::shared_ptr<const Avatar>> members,
                     std::span<const std::string> names,
                     std::span<const std::filesystem::path> outfits, const Monitor& monitor);

}  // namespace baolero
