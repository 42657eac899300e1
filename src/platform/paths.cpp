#include "baolero/platform/paths.hpp"

#include <unistd.h>

#include <algorithm>
#include <cstdlib>
#include <ranges>

#include "baolero/core/text.hpp"

namespace baolero {

namespace fs = std::filesystem;

fs::path real_path(const fs::path& path) {
  std::error_code error;
  fs::path real = fs::weakly_canonical(fs::absolute(path.empty() ? "." : path, error), error);
  // That leaves a last link as it is if what it points to does not exist.
  constexpr int most_links = 40;
  for (int links = 0; links < most_links && fs::is_symlink(real, error); ++links)
    real = fs::weakly_canonical(real.parent_path() / fs::read_symlink(real, error), error);
  return real;
}

std::string extension_of(const std::filesystem::path& path) {
  return lower_case(path.extension().string());
}

bool begins_with(const fs::path& path, const fs::path& start) {
  const auto rest = std::ranges::mismatch(start, path).in1;
  return rest == start.end() || rest->empty();
}

fs::path program_path() {
  // Asked once, since the link changes if the program is replaced while it runs.
  static const fs::path path = real_path("/proc/self/exe");
  return path;
}

fs::path find_program(const std::string& name) {
  const std::string folders = environment_value("PATH");
  for (const auto folder : std::views::split(folders, ':')) {
    fs::path path = fs::path(std::string_view(folder)) / name;
    std::error_code error;
    if (!folder.empty() && fs::is_regular_file(path, error) && ::access(path.c_str(), X_OK) == 0)
      return path;
  }
  return {};
}

fs::path find_installed(const fs::path& name, const fs::path& built) {
  const fs::path prefix = program_path().parent_path().parent_path();
  std::error_code error;
  const bool installed =
      fs::exists(prefix / "share/baolero", error) && fs::exists(prefix / name, error);
  return installed ? prefix / name : built;
}

std::string environment_value(const char* name) {
  // NOLINTNEXTLINE(concurrency-mt-unsafe): nothing here sets the environment meanwhile.
  const char* value = std::getenv(name);
  return value ? value : "";
}

std::vector<std::string> environment_entries() {
  std::vector<std::string> entries;
  for (char** entry = environ; *entry; ++entry) entries.emplace_back(*entry);
  return entries;
}

}  // namespace baolero
