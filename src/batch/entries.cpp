#include "entries.hpp"

#include <format>
#include <map>
#include <set>

#include "baolero/core/paths.hpp"
#include "baolero/media/digest.hpp"

namespace baolero {
namespace {

/// The last entry that writes each file or folder.
using Writers = std::map<std::filesystem::path, std::size_t>;

/// One spelling for each file, and for a folder with or without its last slash.
std::filesystem::path settled(const std::filesystem::path& path) {
  const std::filesystem::path real = real_path(path);
  return real.has_filename() ? real : real.parent_path();
}

std::string entry_key(std::span<const std::string> arguments) {
  std::string text = real_path(".").string();
  for (const std::string& argument : arguments) text += '\0' + argument;
  return md5(text);
}

void find_sources(BatchEntry& entry, const Writers& files, const Writers& folders) {
  for (const std::string& argument : std::span(entry.arguments).subspan(1))
    // A name may follow an equals sign, as in --avatar=me.vrm.
    for (const std::string& name : std::set{argument, argument.substr(argument.find('=') + 1)}) {
      if (name.empty() || name.starts_with('-')) continue;
      const std::filesystem::path path = settled(name);
      if (const auto file = files.find(path); file != files.end())
        entry.needs.push_back(file->second);
      if (const auto folder = folders.find(path); folder != folders.end())
        entry.follows.push_back(folder->second);
    }
}

}  // namespace

std::vector<BatchEntry> relate_entries(const std::vector<JobLine>& lines, const BatchJob& job) {
  std::vector<BatchEntry> entries;
  Writers files;
  Writers folders;
  std::set<std::string> keys;
  const auto unclaimed = [&](CommandFacts&& facts) -> Result<CommandFacts> {
    for (const std::filesystem::path& output : facts.outputs)
      if (const auto other = files.find(settled(output)); other != files.end())
        return fail(
            std::format("line {} writes {} too.", entries[other->second].line, output.string()),
            "Give each job its own -o.");
    return std::move(facts);
  };
  for (const JobLine& line : lines) {
    const std::size_t index = entries.size();
    BatchEntry& entry = entries.emplace_back(line.number);
    entry.facts = line.arguments.and_then(job.examine);
    if (line.arguments) entry.arguments = *line.arguments;
    entry.key = entry_key(entry.arguments);
    entry.repeated = entry.facts && keys.contains(entry.key);
    if (entry.repeated) continue;
    entry.facts = std::move(entry.facts).and_then(unclaimed);
    if (!entry.facts) continue;
    keys.insert(entry.key);
    find_sources(entry, files, folders);
    for (const std::filesystem::path& output : entry.facts->outputs) files[settled(output)] = index;
    if (!entry.facts->folder.empty()) folders[settled(entry.facts->folder)] = index;
  }
  return entries;
}

}  // namespace baolero
