#pragma once

#include <cstddef>
#include <filesystem>
#include <string>

#include "baolero/core/result.hpp"

namespace baolero {

/// Fails unless the path is a regular file that is not empty, and is not an output of the running
/// command. Every reader calls this first, which enters the file in the command's `FileLedger`.
Result<> check_plain_file(const std::filesystem::path& path);

/// Reads a regular file. Fails if it is empty or longer than `max_bytes`.
Result<std::string> read_whole_file(const std::filesystem::path& path, std::size_t max_bytes);

/// Reads a whole file through `decode_typed_text`. An error names the file and the line.
Result<std::string> read_typed_text(const std::filesystem::path& path, std::size_t max_bytes);

}  // namespace baolero
