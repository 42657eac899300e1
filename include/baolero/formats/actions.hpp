#pragma once

#include <filesystem>
#include <string_view>
#include <vector>

#include "baolero/animate/action.hpp"
#include "baolero/core/result.hpp"

namespace baolero {

/// Files of a story's actions. docs/reference/actions.md describes them.
Result<std::vector<Action>> decode_actions(std::string_view text,
                                           const std::filesystem::path& path);
Result<std::vector<Action>> load_actions(const std::filesystem::path& path);

}  // namespace baolero
