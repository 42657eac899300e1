#pragma once

#include <cstddef>
#include <filesystem>
#include <string>

#include "baolero/core/result.hpp"

namespace baolero {

/// Fails unless it is a file with something in it, and no output of the running command. Every
/// reader calls this first, which enters the file in the command's `FileLedger`.
Result<> check_plain_file(const std::filesystem::path& path);

/// All the bytes of a plain file that is neither empty nor longer than `max_bytes`.
Result<std::string> read_whole_file(const std::filesystem::path& path, std::size_t max_bytes);

}  // namespace baolero
