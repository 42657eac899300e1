#include "baolero/core/staged_file.hpp"

#include <fcntl.h>
#include <unistd.h>

#include <cerrno>
#include <climits>
#include <cstdio>
#include <random>
#include <string>
#include <system_error>

#include "baolero/core/file_watch.hpp"

namespace baolero {

namespace fs = std::filesystem;

Result<StagedFile> StagedFile::create(const fs::path& destination) {
  StagedFile file;
  file.name_ = destination;
  // Following links replaces the file that a link points to, and keeps the link.
  std::error_code error;
  file.target_ = fs::weakly_canonical(fs::absolute(destination, error), error);
  if (error) return file.write_failure(error.value());
  if (file.target_.filename().native().size() > NAME_MAX) return file.write_failure(ENAMETOOLONG);

  const fs::file_status earlier = fs::status(file.target_, error);
  if (fs::exists(earlier)) {
    if (!fs::is_regular_file(earlier))
      return fail("cannot write " + destination.string() + ": it is a folder or a device.",
                  "Give -o the name of a file.");
    if (::access(file.target_.c_str(), W_OK) != 0) return file.write_failure(errno);
  }

  const fs::path draft =
      file.target_.parent_path() / (".baolero-" + std::to_string(std::random_device()()) + ".part");
  const int descriptor = ::open(draft.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
  if (descriptor < 0) return file.write_failure(errno);
  ::close(descriptor);
  file.draft_ = draft;
  note_file(FileUse::drafted, draft);
  if (fs::exists(earlier)) fs::permissions(draft, earlier.permissions(), error);
  return file;
}

bool StagedFile::is_draft(const fs::path& path) {
  return path.filename().string().starts_with(".baolero-") && path.extension() == ".part";
}

StagedFile::StagedFile(StagedFile&& other) noexcept
    : name_(std::move(other.name_)),
      target_(std::move(other.target_)),
      draft_(std::exchange(other.draft_, {})) {}

StagedFile::~StagedFile() {
  if (!draft_.empty()) ::unlink(draft_.c_str());
}

Result<> StagedFile::write(std::string_view bytes) const {
  std::FILE* stream = std::fopen(draft_.c_str(), "wbe");
  if (!stream) return write_failure(errno);
  const bool whole = std::fwrite(bytes.data(), 1, bytes.size(), stream) == bytes.size();
  const int code = errno;
  if (std::fclose(stream) != 0) return write_failure(errno);
  if (!whole) return write_failure(code);
  return {};
}

Result<> StagedFile::commit() {
  const int descriptor = ::open(draft_.c_str(), O_WRONLY | O_CLOEXEC);
  if (descriptor < 0) return write_failure(errno);
  const int code = ::fsync(descriptor) == 0 ? 0 : errno;
  ::close(descriptor);
  if (code != 0 && code != EINVAL) return write_failure(code);  // EINVAL: it cannot be synced.
  if (std::rename(draft_.c_str(), target_.c_str()) != 0) return write_failure(errno);
  draft_.clear();
  note_file(FileUse::written, target_);
  return {};
}

std::unexpected<Error> StagedFile::write_failure(int code) const {
  const std::string start = "cannot write " + name_.string() + ": ";
  if (code == ENOENT)
    return fail(start + "its folder does not exist or takes no files.",
                "Create the folder, or give -o another place.");
  const bool full = code == ENOSPC || code == EDQUOT || code == EFBIG;
  return fail(
      start + std::generic_category().message(code) + ".",
      full ? "Free some space, or give -o another disk." : "Give -o a place where you may write.");
}

Result<> save_file(const fs::path& path, const Result<std::string>& bytes) {
  if (!bytes) return std::unexpected(bytes.error());
  return StagedFile::create(path).and_then([&](StagedFile&& file) {
    return file.write(*bytes).and_then([&] { return file.commit(); });
  });
}

}  // namespace baolero
