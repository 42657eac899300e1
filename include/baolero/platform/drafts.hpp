#pragma once

#include <expected>
#include <filesystem>

/// Drafts are hidden files that hold unfinished work. A draft's name says which process owns it, so
/// those of a process that was killed can be told from those in use.
namespace baolero {

/// Creates an empty draft, and returns its path or an `errno` code. The first time that a process
/// does so in a folder, it removes the abandoned drafts there.
std::expected<std::filesystem::path, int> create_draft(const std::filesystem::path& folder,
                                                       std::filesystem::perms permissions);

/// It goes by the name alone.
bool is_draft(const std::filesystem::path& path);

}  // namespace baolero
