#pragma once

#include <filesystem>

#include "baolero/core/monitor.hpp"
#include "baolero/platform/descriptor.hpp"

namespace baolero {

/// Holds the name of a live recording, which is written in place so that a killed one can be read.
///
/// Until the recording is finished, a hidden marker file lies beside it, and this process locks the
/// marker. So a locked marker means a recording that is running, and an unlocked one means a
/// recording that was left unfinished. Neither is ever moved or replaced.
class RecordingFile {
 public:
  /// Takes the name that the user gave. A file that has it is kept as NAME.earlier.EXT until this
  /// recording is finished. If an unfinished recording has it, a free name is taken instead.
  static Result<RecordingFile> claim(const std::filesystem::path& path, const Monitor& monitor);
  /// Takes the first free name of NAME-2.EXT, NAME-3.EXT and so on.
  static Result<RecordingFile> claim_free(const std::filesystem::path& path);

  RecordingFile(RecordingFile&& other) noexcept;
  RecordingFile& operator=(RecordingFile&&) = delete;
  /// If nothing was recorded, the earlier file gets its name back.
  ~RecordingFile();

  const std::filesystem::path& path() const { return path_; }
  void begun() { begun_ = true; }
  void finished() const;

 private:
  explicit RecordingFile(int marker) : marker_(marker) {}
  static Result<RecordingFile> lock_marker(const std::filesystem::path& path);
  /// `target` is the file that `path` leads to.
  Result<> take(const std::filesystem::path& path, const std::filesystem::path& target);

  Descriptor marker_;  ///< It holds the marker's lock.
  std::filesystem::path path_, earlier_;
  bool begun_ = false;
};

/// Fails if the file is a recording that is running or was left unfinished.
Result<> check_not_recording(const std::filesystem::path& path);

}  // namespace baolero
