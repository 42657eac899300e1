#include "baolero/platform/shared_library.hpp"

#include <dlfcn.h>

#include "baolero/core/text.hpp"

namespace baolero {

Result<SharedLibrary> SharedLibrary::open(const std::filesystem::path& path) {
  std::error_code error;
  const std::string whole = std::filesystem::absolute(path, error).string();
  void* handle = dlopen(whole.c_str(), RTLD_NOW | RTLD_LOCAL);
  if (!handle) {
    std::string_view cause = dlerror();  // NOLINT(concurrency-mt-unsafe): each thread has its own.
    if (cause.starts_with(whole + ": ")) cause.remove_prefix(whole.size() + 2);
    return fail("cannot load " + path.string() + ": it does not open as a library (" +
                    printable(cause, '?') + ").",
                "Give a shared library that was built for this system and processor.");
  }
  SharedLibrary library;
  library.handle_.reset(handle, dlclose);
  return library;
}

void* SharedLibrary::address_of(const char* name) const { return dlsym(handle_.get(), name); }

}  // namespace baolero
