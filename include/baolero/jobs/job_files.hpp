#pragma once

#include <compare>
#include <vector>

#include "baolero/platform/staged_file.hpp"

/// The files that each command reads and writes, as they can be known before it runs. A batch takes
/// its order from these lists, and a command's `FileLedger` begins with them.
namespace baolero {

struct InputFile {
  /// How to find the files that this one names.
  enum class Kind : std::uint8_t { plain, model, outfit, plan, actions, script };

  std::filesystem::path path;  ///< A folder stands for all that is in it. It need not exist.
  Kind kind = Kind::plain;
  /// For actions, the folder in which their props are found.
  std::filesystem::path props_folder;

  auto operator<=>(const InputFile&) const = default;
};

struct JobFiles {
  std::vector<InputFile> inputs;
  std::vector<std::filesystem::path> outputs;
  IfTaken if_taken = IfTaken::replace;
  /// Files and folders that it both reads and changes.
  std::vector<std::filesystem::path> updated;

  /// Each adds inputs, but for a path that is empty.
  void reads(const std::filesystem::path& path, InputFile::Kind kind = InputFile::Kind::plain) {
    if (!path.empty()) inputs.emplace_back(path, kind);
  }
  void reads_all(const auto& paths, InputFile::Kind kind = InputFile::Kind::plain) {
    for (const auto& path : paths) reads(path, kind);
  }
};

/// The files that an input names, which may name more. A model or an outfit is loaded to find out.
/// Where they cannot be known, as for a script, the answer is the folder that they must lie in.
std::vector<InputFile> files_named_by(const InputFile& input);

/// Enters a job's inputs in the ledger, so that even one that it never opens cannot be overwritten.
void note_inputs(const JobFiles& files);

}  // namespace baolero
