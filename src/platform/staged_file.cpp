#include "baolero/platform/staged_file.hpp"

#include <fcntl.h>
#include <unistd.h>

#include <cerrno>
#include <climits>
#include <cstdio>
#include <format>
#include <string>
#include <system_error>

#include "baolero/platform/drafts.hpp"
#include "baolero/platform/file_ledger.hpp"
#include "baolero/platform/paths.hpp"

namespace baolero {

namespace fs = std::filesystem;

Result<StagedFile> StagedFile::create(const fs::path& destination, IfTaken if_taken) {
  StagedFile file;
  file.name_ = destination;
  file.if_taken_ = if_taken;
  if (destination.filename().native().size() > NAME_MAX) return file.write_failure(ENAMETOOLONG);
  // Following links replaces the file that a link points to, and keeps the link.
  const bool replaces = if_taken == IfTaken::replace;
  file.target_ = replaces ? real_path(destination)
                          : real_path(destination.parent_path()) / destination.filename();
  if (!file.target_.is_absolute())
    return file.write_failure(::access(destination.c_str(), F_OK) == 0 ? EINVAL : errno);

  std::error_code error;
  const fs::file_status earlier = replaces ? fs::status(file.target_, error) : fs::file_status();
  if (fs::exists(earlier)) {
    if (!fs::is_regular_file(earlier))
      return fail("cannot write " + destination.string() + ": it is a folder or a device.",
                  "Give -o the name of a file.");
    if (::access(file.target_.c_str(), W_OK) != 0) return file.write_failure(errno);
  }

  const auto draft = create_draft(file.target_.parent_path(), fs::perms{0666});
  if (!draft) return file.write_failure(draft.error());
  file.draft_ = *draft;
  note_draft(*draft);
  if (fs::exists(earlier)) fs::permissions(*draft, earlier.permissions(), error);
  return file;
}

StagedFile::StagedFile(StagedFile&& other) noexcept
    : name_(std::move(other.name_)),
      target_(std::move(other.target_)),
      draft_(std::exchange(other.draft_, {})),
      if_taken_(other.if_taken_) {}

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
  const fs::path asked = name_;
  if (if_taken_ == IfTaken::rename) {
    const auto free = reserve_free_name(target_);
    if (!free) return write_failure(free.error());
    target_ = *free;
    name_.replace_filename(free->filename());
  }
  if (std::rename(draft_.c_str(), target_.c_str()) != 0) return write_failure(errno);
  draft_.clear();
  note_written(asked, name_);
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

std::expected<fs::path, int> reserve_free_name(const fs::path& wanted) {
  for (int number = 1;; ++number) {
    fs::path name = wanted;
    if (number > 1)
      name.replace_filename(
          std::format("{}-{}{}", wanted.stem().string(), number, wanted.extension().string()));
    if (is_claimed(name)) continue;
    const int descriptor = ::open(name.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
    if (descriptor < 0 && errno == EEXIST) continue;
    if (descriptor < 0) return std::unexpected(errno);
    ::close(descriptor);
    return name;
  }
}

Result<> save_file(const fs::path& path, const Result<std::string>& bytes) {
  if (!bytes) return std::unexpected(bytes.error());
  return StagedFile::create(path).and_then([&](StagedFile&& file) {
    return file.write(*bytes).and_then([&] { return file.commit(); });
  });
}

}  // namespace baolero
