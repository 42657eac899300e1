#pragma once

#include <filesystem>
#include <vector>

#include "baolero/core/result.hpp"

/// For a front end that offers files and names to choose from.
namespace baolero {

/// It goes by the extension.
bool is_motion_file(const std::filesystem::path& path);
/// Of the items of ours that an avatar may wear.
std::vector<std::string> item_names();
/// Fails unless it is such a name, or a file of things to wear.
Result<> check_outfit(const std::filesystem::path& name);

}  // namespace baolero
