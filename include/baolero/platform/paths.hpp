#pragma once

#include <filesystem>
#include <string>
#include <vector>

namespace baolero {

/// Makes a path absolute and resolves its symbolic links. It need not exist. Empty on failure.
std::filesystem::path real_path(const std::filesystem::path& path);

/// A path's extension in lower case, with its dot.
std::string extension_of(const std::filesystem::path& path);

/// Whether `start` is a prefix of `path`, in whole components. The file system is not consulted.
bool begins_with(const std::filesystem::path& path, const std::filesystem::path& start);

/// The path of the running executable.
std::filesystem::path program_path();

/// Searches PATH for an executable. Returns an empty path if there is none.
std::filesystem::path find_program(const std::string& name);

/// Finds a data file or folder. Returns PREFIX/`name` if the program is installed in PREFIX/bin and
/// that path exists, and otherwise `built`, its place in a build tree.
std::filesystem::path find_installed(const std::filesystem::path& name,
                                     const std::filesystem::path& built);

/// The folder of model files, relative to the installation prefix.
inline constexpr const char* installed_models = "share/baolero/models";

/// The value of an environment variable, or an empty string if it is not set.
std::string environment_value(const char* name);
/// Every variable, as NAME=VALUE.
std::vector<std::string> environment_entries();

/// The hint of an error about a missing or damaged model file.
inline constexpr const char* models_hint =
    "Run `./run test` in a checkout, or install Baolero again; or give --models the folder that "
    "holds the models.";

}  // namespace baolero
