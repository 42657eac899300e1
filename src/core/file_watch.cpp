#include "baolero/core/file_watch.hpp"

#include <atomic>

namespace baolero {
namespace {

std::atomic<FileWatcher> file_watcher = nullptr;

}  // namespace

void watch_files(FileWatcher watcher) { file_watcher = watcher; }

void note_file(FileUse use, const std::filesystem::path& path) {
  if (const FileWatcher watcher = file_watcher) watcher(use, path);
}

}  // namespace baolero
