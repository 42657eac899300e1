#include "baolero/platform/folder_lock.hpp"

#include <fcntl.h>
#include <sys/file.h>

#include <format>

namespace baolero {

Result<FolderLock> FolderLock::take(const std::filesystem::path& folder, std::string_view holder,
                                    std::string_view flag) {
  std::error_code error;
  std::filesystem::create_directories(folder, error);
  FolderLock lock(::open((folder / ".lock").c_str(), O_RDWR | O_CREAT | O_CLOEXEC, 0666));
  if (lock.file_ < 0)
    return fail(std::format("cannot write in {}: {}.", folder.string(),
                            error ? error.message() : std::generic_category().message(errno)),
                std::format("Give {} a folder that you may write in.", flag));
  if (lock.file_.is_locked_by_another(LOCK_EX))
    return fail(std::format("another {} is using {}.", holder, folder.string()),
                std::format("Stop it, or give {} another folder.", flag));
  return lock;
}

}  // namespace baolero
