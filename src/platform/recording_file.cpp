#include "baolero/platform/recording_file.hpp"

#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include <format>

#include "baolero/platform/file_ledger.hpp"
#include "baolero/platform/paths.hpp"
#include "baolero/platform/staged_file.hpp"

namespace baolero {
namespace {

namespace fs = std::filesystem;

fs::path marker_of(const fs::path& recording) {
  const fs::path real = real_path(recording);
  constexpr std::size_t most_name_bytes = 230;  // The marker's name must fit in 255 too.
  return real.parent_path() /
         (".baolero-" + real.filename().string().substr(0, most_name_bytes) + ".recording");
}

/// A marker gets its text when the recording takes the name.
bool was_left_unfinished(const fs::path& recording) {
  return FileStamp::of(marker_of(recording)).size > 0 && FileStamp::of(recording).size > 0;
}

std::unexpected<Error> being_recorded(const fs::path& path) {
  return fail("cannot write " + path.string() + ": another show is recording to it.",
              "Give the output another name, or stop that show first.");
}

std::unexpected<Error> cannot_record(const fs::path& path, int code) {
  return fail(
      std::format("cannot write {}: {}.", path.string(), std::generic_category().message(code)),
      "Record into a folder where you may write, on a disk with room.");
}

}  // namespace

Result<> check_not_recording(const fs::path& path) {
  const Descriptor marker(::open(marker_of(path).c_str(), O_RDONLY | O_CLOEXEC));
  if (marker < 0) return {};
  // On a file system with no locks, a running recording looks like an unfinished one.
  const bool running = marker.is_locked_by_another(LOCK_SH);
  const bool unfinished = was_left_unfinished(path);
  // The user has moved or deleted what was left.
  if (!running && FileStamp::of(path).size < 0) ::unlink(marker_of(path).c_str());
  if (running) return being_recorded(path);
  if (!unfinished) return {};
  return fail("cannot write " + path.string() + ": it holds a recording that was left unfinished.",
              "Give the output another name, or move or delete that file first.");
}

Result<RecordingFile> RecordingFile::lock_marker(const fs::path& path) {
  while (true) {
    RecordingFile file(::open(marker_of(path).c_str(), O_RDWR | O_CREAT | O_CLOEXEC, 0666));
    if (file.marker_ < 0) return cannot_record(path, errno);
    if (file.marker_.is_locked_by_another(LOCK_EX)) return being_recorded(path);
    // A recording that finished just now may have removed the marker that was opened.
    if (struct stat facts{}; ::fstat(file.marker_, &facts) != 0 || facts.st_nlink > 0) return file;
  }
}

Result<> RecordingFile::take(const fs::path& path, const fs::path& target) {
  path_ = target;
  const std::string text = target.filename().string() + " is an unfinished Baolero recording.\n";
  if (::write(marker_, text.data(), text.size()) < 0) return cannot_record(target, errno);
  note_written(path, path);
  return {};
}

Result<RecordingFile> RecordingFile::claim(const fs::path& path, const Monitor& monitor) {
  auto file = check_claims()
                  .and_then([&] { return StagedFile::create(path); })
                  .and_then([&](const StagedFile&) { return lock_marker(path); });
  if (!file) return file;
  if (was_left_unfinished(path))
    return claim_free(path).transform([&](RecordingFile&& other) {
      monitor.warn(std::format("{} holds a recording that was left unfinished, so this one is {}.",
                               path.string(), other.path().string()));
      return std::move(other);
    });

  std::error_code error;
  const fs::path target = fs::is_symlink(path, error) ? real_path(path) : path;
  if (fs::exists(target, error)) {
    const auto aside = reserve_free_name(
        fs::path(target).replace_extension(".earlier" + target.extension().string()));
    if (!aside) return cannot_record(path, aside.error());
    fs::rename(target, *aside, error);
    if (error) return cannot_record(path, error.value());
    file->earlier_ = *aside;
  }
  return file->take(path, target).transform([&] { return std::move(*file); });
}

Result<RecordingFile> RecordingFile::claim_free(const fs::path& path) {
  const auto name = reserve_free_name(path);
  if (!name) return cannot_record(path, name.error());
  return lock_marker(*name).and_then([&](RecordingFile&& file) {
    return file.take(*name, *name).transform([&] { return std::move(file); });
  });
}

RecordingFile::RecordingFile(RecordingFile&& other) noexcept
    : marker_(std::move(other.marker_)),
      path_(std::exchange(other.path_, {})),
      earlier_(std::move(other.earlier_)),
      begun_(other.begun_) {}

RecordingFile::~RecordingFile() {
  if (begun_ || path_.empty()) return;
  std::error_code error;
  fs::remove(path_, error);
  if (!earlier_.empty()) fs::rename(earlier_, path_, error);
  fs::remove(marker_of(path_), error);
}

void RecordingFile::finished() const {
  if (!begun_) return;
  std::error_code error;
  fs::remove(marker_of(path_), error);
  if (!earlier_.empty() && check_not_recording(earlier_)) fs::remove(earlier_, error);
}

}  // namespace baolero
