#pragma once

#include <filesystem>
#include <vector>

#include "baolero/core/result.hpp"

/// Helpers for a front end that offers files and names to choose from.
namespace baolero {

/// Whether the path has a motion file's extension.
bool is_motion_file(const std::filesystem::path& path);
/// The names of the built-in items that an avatar can wear.
std::vector<std::string> item_names();
/// Fails unless `name` is a built-in item or a valid outfit file.
Result<> check_outfit(const std::filesystem::path& name);

}  // namespace baolero
