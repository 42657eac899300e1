#pragma once

#include <filesystem>
#include <string>

namespace baolero {

/// From the root, with every link followed. It need not exist. Empty if it cannot be resolved.
std::filesystem::path real_path(const std::filesystem::path& path);

/// By whole names, and by the spelling alone.
bool begins_with(const std::filesystem::path& path, const std::filesystem::path& start);

/// The program that is running.
std::filesystem::path program_path();

/// The first folder of PATH that has a program of this name gives it. Else it is empty.
std::filesystem::path find_program(const std::string& name);

/// An installed program lies in PREFIX/bin, and this is PREFIX/`name` if there is one. A program
/// in its build folder gets `built`.
std::filesystem::path find_installed(const std::filesystem::path& name,
                                     const std::filesystem::path& built);

/// For `find_installed`.
inline constexpr const char* installed_models = "share/baolero/models";

/// Empty if it is not set.
std::string environment_value(const char* name);

/// The way out of a model that is missing or damaged.
inline constexpr const char* models_hint =
    "Run `./run test` in a checkout, or install Baolero again; or give --models the folder that "
    "holds the models.";

}  // namespace baolero
