#pragma once

#include <filesystem>
#include <string_view>

#include "baolero/core/result.hpp"

namespace baolero {

/// An output that is written beside its destination and renamed over it when whole. If it is
/// dropped before that, the draft is removed and an earlier file stays as it was.
class StagedFile {
 public:
  /// Fails at once if the destination cannot be written, before any work is spent on it.
  static Result<StagedFile> create(const std::filesystem::path& destination);

  /// Whether it is named as drafts are.
  static bool is_draft(const std::filesystem::path& path);

  StagedFile(StagedFile&& other) noexcept;
  StagedFile& operator=(StagedFile&&) = delete;
  ~StagedFile();

  /// The name that the user gave, for messages.
  const std::filesystem::path& name() const { return name_; }
  /// Where to write, for a writer that opens the file itself.
  const std::filesystem::path& draft() const { return draft_; }

  /// Replaces the draft's content.
  Result<> write(std::string_view bytes) const;
  /// Flushes the draft to disk and moves it into place.
  Result<> commit();

  /// The error for a write to this file that failed with an `errno` code.
  std::unexpected<Error> write_failure(int code) const;

 private:
  StagedFile() = default;

  std::filesystem::path name_;
  std::filesystem::path target_;
  std::filesystem::path draft_;
};

/// Writes a whole file aside and renames it.
Result<> save_file(const std::filesystem::path& path, const Result<std::string>& bytes);

}  // namespace baolero
