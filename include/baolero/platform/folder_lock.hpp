#pragma once

#include <filesystem>

#include "baolero/core/result.hpp"
#include "baolero/platform/descriptor.hpp"

namespace baolero {

/// Keeps other processes out of a state folder. The system releases it if this process is killed.
class FolderLock {
 public:
  /// Creates the folder if needed, and locks it. The error names the likely `holder`, such as
  /// "batch", and the `flag` that selects another folder.
  static Result<FolderLock> take(const std::filesystem::path& folder, std::string_view holder,
                                 std::string_view flag);

 private:
  explicit FolderLock(int file) : file_(file) {}

  Descriptor file_;
};

}  // namespace baolero
