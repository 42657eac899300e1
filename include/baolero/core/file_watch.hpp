#pragma once

#include <cstdint>
#include <filesystem>

namespace baolero {

enum class FileUse : std::uint8_t {
  read,     ///< A file, or a folder whose list of files matters.
  drafted,  ///< A draft was begun, which stays behind if the process is killed.
  written,
};

using FileWatcher = void (*)(FileUse use, const std::filesystem::path& path);

/// Tells a function of each file that the process uses from now on, on the thread that uses it.
/// That is how a batch knows all that a job's result depends on. Null ends it.
void watch_files(FileWatcher watcher);

void note_file(FileUse use, const std::filesystem::path& path);

}  // namespace baolero
