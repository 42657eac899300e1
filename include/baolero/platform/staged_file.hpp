#pragma once

#include <cstdint>
#include <filesystem>
#include <string_view>

#include "baolero/core/result.hpp"

namespace baolero {

/// What to do if a file with the output's name already exists.
enum class IfTaken : std::uint8_t {
  replace,  ///< Overwrites it. Used for a name that the user gave.
  rename,   ///< For a name that we chose. The output takes the first of NAME-2, NAME-3... that is
            ///< free.
};

/// An output that is written to a temporary draft beside its destination, and renamed over it by
/// `commit`. If it is destroyed first, the draft is removed and an earlier file is untouched.
class StagedFile {
 public:
  /// Fails at once if the destination cannot be written, before any work is spent on it.
  static Result<StagedFile> create(const std::filesystem::path& destination,
                                   IfTaken if_taken = IfTaken::replace);

  StagedFile(StagedFile&& other) noexcept;
  StagedFile& operator=(StagedFile&&) = delete;
  ~StagedFile();

  /// The destination as it was spelt, for messages. After `commit`, the name that the file got.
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
  IfTaken if_taken_ = IfTaken::replace;
};

/// Creates an empty file at `wanted`, or else at the first of NAME-2.EXT, NAME-3.EXT... that
/// neither exists nor is an output of the running command. Returns its path or an `errno` code. Two
/// processes never get the same name.
std::expected<std::filesystem::path, int> reserve_free_name(const std::filesystem::path& wanted);

/// Writes a whole file atomically, through a `StagedFile`.
Result<> save_file(const std::filesystem::path& path, const Result<std::string>& bytes);

}  // namespace baolero
