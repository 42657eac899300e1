#pragma once

#include <filesystem>
#include <utility>

#include "baolero/core/result.hpp"

namespace baolero {

/// Keeps other processes out of a folder of state. The system lets go of it if this one is killed.
class FolderLock {
 public:
  /// Makes the folder if need be. `holder` is what would have it, such as "batch", and `flag`
  /// gives that another folder.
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
