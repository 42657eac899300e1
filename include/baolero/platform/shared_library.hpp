#pragma once

#include <filesystem>
#include <memory>

#include "baolero/core/result.hpp"

namespace baolero {

/// A dynamic library, which stays loaded as long as any copy of this object exists.
class SharedLibrary {
 public:
  /// Opens exactly that file, and searches no other folder.
  static Result<SharedLibrary> open(const std::filesystem::path& path);

  /// Null if it has no function of that name.
  template <class Function>
  Function* find(const char* name) const {
    return reinterpret_cast<Function*>(address_of(name));
  }

 private:
  void* address_of(const char* name) const;

  std::shared_ptr<void> handle_;
};

}  // namespace baolero
