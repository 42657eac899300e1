#pragma once

#include <filesystem>
#include <span>
#include <vector>

#include "baolero/core/result.hpp"

namespace baolero::scripting {

/// The files that a script may read: those in and below its folder, and its arguments.
class FileSandbox {
 public:
  FileSandbox(const std::filesystem::path& script, std::span<const std::string> arguments);

  /// A path counts from the script's folder, unless it begins with an argument. Links are followed
  /// before it is judged.
  Result<std::filesystem::path> file(const std::string& name);
  /// The same, but a bare word is left as it is, as a name of ours, unless it is an argument or,
  /// with `or_folder`, a folder. Only a file comes back with a slash in it.
  Result<std::string> name_or_file(const std::string& name, bool or_folder = false);
  /// Where a name leads, whether or not the script may read it.
  std::filesystem::path locate(const std::filesystem::path& name) const;

 private:
  std::filesystem::path folder_;
  std::vector<std::filesystem::path> arguments_;
  std::vector<std::filesystem::path> roots_;
};

}  // namespace baolero::scripting
