#include "file_sandbox.hpp"

#include <algorithm>

#include "baolero/core/text.hpp"
#include "baolero/platform/file_ledger.hpp"
#include "baolero/platform/paths.hpp"

namespace baolero::scripting {
namespace fs = std::filesystem;

FileSandbox::FileSandbox(const fs::path& script, std::span<const std::string> arguments)
    : folder_(script.parent_path()), roots_{real_path(folder_), real_path(script)} {
  for (const std::string& argument : arguments)
    if (std::error_code error; fs::exists(argument, error)) {
      arguments_.emplace_back(argument);
      roots_.push_back(real_path(argument));
    }
  std::erase(roots_, fs::path());
}

fs::path FileSandbox::locate(const fs::path& name) const {
  const auto leads = [&](const fs::path& argument) { return begins_with(name, argument); };
  return std::ranges::any_of(arguments_, leads) ? name : folder_ / name;
}

Result<fs::path> FileSandbox::file(const std::string& name) {
  const fs::path path = locate(name);
  const fs::path real = real_path(path);
  if (name.contains('\0') ||
      std::ranges::none_of(roots_, [&](const fs::path& root) { return begins_with(real, root); }))
    return fail(printable(name, '?') + " is outside the script's folder.",
                "Move it there, or name it on the command line after the script.");
  if (std::error_code error; !fs::exists(real, error)) {
    std::vector<std::string> names;
    for (fs::directory_iterator entry(real.parent_path(), error);
         entry != fs::directory_iterator() && names.size() < 1000; entry.increment(error))
      names.push_back((fs::path(name).parent_path() / entry->path().filename()).string());
    std::ranges::sort(names);
    return fail("there is no file " + printable(path.string(), '?') + ".",
                names.empty() ? "A path counts from the script's folder." : suggest(name, names));
  }
  note_read(real);
  // So that it cannot be taken for a name of ours.
  return path.has_parent_path() ? path : "." / path;
}

Result<std::string> FileSandbox::name_or_file(const std::string& name, bool or_folder) {
  const bool word = name.find_first_of(std::string_view("./\0", 3)) == std::string::npos;
  std::error_code error;
  if (word && !std::ranges::contains(arguments_, fs::path(name)) &&
      !(or_folder && fs::is_directory(locate(name), error)))
    return name;
  return file(name).transform([](const fs::path& path) { return path.string(); });
}

}  // namespace baolero::scripting
