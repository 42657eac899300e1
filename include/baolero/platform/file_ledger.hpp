#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>
#include <memory>
#include <span>
#include <vector>

#include "baolero/core/result.hpp"

namespace baolero {

/// Enough of a file to see that it has changed.
struct FileStamp {
  std::filesystem::path path;
  std::int64_t size = -1;  ///< Negative if it does not exist.
  std::int64_t changed_ns = 0;

  static FileStamp of(const std::filesystem::path& path);
  bool operator==(const FileStamp&) const = default;
};

/// The record of every file that one command reads and writes. It keeps an output from replacing an
/// input, and tells a batch what a job's result depends on.
///
/// Readers and writers on all threads report to the newest ledger that exists, through the
/// functions below. So a file that only another file names is recorded like any other.
class FileLedger {
 public:
  FileLedger();
  FileLedger(const FileLedger&) = delete;
  FileLedger& operator=(const FileLedger&) = delete;
  ~FileLedger();

  /// Files and folders, each as it was when it was first read. The paths are absolute.
  std::vector<FileStamp> read() const;
  std::vector<std::filesystem::path> written() const;
  /// The name that an output ended up with, which differs if its own name was taken.
  std::filesystem::path written_as(const std::filesystem::path& output) const;

  /// Has a function called with each draft as it is begun.
  void watch_drafts(std::function<void(const std::filesystem::path&)> watcher);

  struct State;

 private:
  std::unique_ptr<State> state_;
};

/// Declares the files that the command will write. Fails if two are one file, or if one has been
/// read. Links are followed.
Result<> claim_outputs(std::span<const std::filesystem::path> outputs);
bool is_claimed(const std::filesystem::path& path);

/// Records a file, or a folder whose list of files matters. It need not exist.
void note_read(const std::filesystem::path& path);
void note_draft(const std::filesystem::path& path);
/// `name` is what the output was called in the end. The command may read it back from now on.
void note_written(const std::filesystem::path& output, const std::filesystem::path& name);

/// Fails if a claimed output has been read. It keeps failing, so a reader that carries on without
/// an optional file cannot hide the clash.
Result<> check_claims();

}  // namespace baolero
