#pragma once

#include <filesystem>
#include <utility>

#include "baolero/core/result.hpp"

namespace baolero {

/// Keeps other processes out of a state folder. The system releases it if this process is killed.
class FolderLock {
 public:
  /// Creates the folder if needed, and locks it. The error names the likely `holder`, such as
  /// "batch", and the `flag` that selects another folder.
  static Result<FolderLock> take(const std::filesystem::path& folder, std::string_view holder,
                                 std::string_view flag);

  FolderLock(FolderLock&& other) noexcept : file_(std::exchange(other.file_, -1)) {}
  FolderLock& operator=(FolderLock&&) = delete;
  ~FolderLock();

 private:
  explicit FolderLock(int file) : file_(file) {}

  int file_;
};

}  // namespace baolero
