#pragma once

#include <span>
#include <vector>

#include "baolero/core/monitor.hpp"
#include "baolero/platform/staged_file.hpp"

namespace baolero {

/// Fails unless there are outputs and each has one of these extensions.
Result<> check_extensions(std::span<const std::filesystem::path> paths,
                          std::span<const std::string_view> allowed);

/// A job's output files. All are opened before the work, and all are moved into place after it.
class Outputs {
 public:
  /// Fails if one is another of them, an input of the running command, or a live recording.
  static Result<Outputs> stage(std::span<const std::filesystem::path> paths,
                               IfTaken if_taken = IfTaken::replace);

  std::span<const StagedFile> files() const { return files_; }
  std::vector<const StagedFile*> with_extension(std::string_view extension) const;

  /// Writes the bytes that `encode` returns to each file of this type, if there is one.
  template <class Encode>
  Result<> write(std::string_view extension, Encode encode) const {
    const auto files = with_extension(extension);
    if (files.empty()) return {};
    const Result<std::string> bytes = encode();
    if (!bytes) return std::unexpected(bytes.error());
    for (const StagedFile* file : files)
      if (auto written = file->write(*bytes); !written) return written;
    return {};
  }

  /// Makes the checks of `stage` again, since files are read in between. Warns of a changed name.
  Result<> commit(const Monitor& monitor);

 private:
  Result<> check_replaceable() const;

  std::vector<StagedFile> files_;
  IfTaken if_taken_ = IfTaken::replace;
};

}  // namespace baolero
