#pragma once

#include <span>
#include <vector>

#include "baolero/core/monitor.hpp"
#include "baolero/jobs/choices.hpp"
#include "baolero/media/video_writer.hpp"
#include "baolero/platform/staged_file.hpp"

namespace baolero {

/// In lower case, with its dot.
std::string extension_of(const std::filesystem::path& path);

inline constexpr auto video_types =
    std::to_array<std::pair<std::string_view, VideoKind>>({{".mp4", VideoKind::mp4},
                                                           {".webm", VideoKind::webm},
                                                           {".mov", VideoKind::mov},
                                                           {".gif", VideoKind::gif}});

/// It goes by the extension.
std::optional<VideoKind> video_kind(const std::filesystem::path& path);

/// Fails unless there are outputs and each has one of these extensions.
Result<> check_extensions(std::span<const std::filesystem::path> paths,
                          std::span<const std::string_view> allowed);

/// A job's output files. All are opened before the work, and all are moved into place after it.
class Outputs {
 public:
  /// Fails if one is another of them, an input of the running command, or a live recording.
  static Result<Outputs> stage(std::span<const std::filesystem::path> paths,
                               IfTaken if_taken = IfTaken::replace);

  std::vector<const StagedFile*> with_extension(std::string_view extension) const;

  std::vector<std::pair<const StagedFile*, VideoKind>> videos() const;
  /// Whether any is a video, or the sums of the frames.
  bool needs_all_frames() const { return !videos().empty() || !with_extension(".md5").empty(); }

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
  /// Leaves nothing to commit.
  void drop() { files_.clear(); }

 private:
  Result<> check_replaceable() const;

  std::vector<StagedFile> files_;
  IfTaken if_taken_ = IfTaken::replace;
};

}  // namespace baolero
