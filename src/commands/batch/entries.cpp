#include "entries.hpp"

#include <format>
#include <map>
#include <set>

#include "baolero/core/text.hpp"
#include "baolero/media/digest.hpp"
#include "baolero/platform/paths.hpp"

namespace baolero {
namespace {

namespace fs = std::filesystem;

/// One spelling for each file, and for a folder with or without its last slash.
fs::path settled(const fs::path& path) {
  const fs::path real = real_path(path);
  return real.has_filename() ? real : real.parent_path();
}

std::string entry_key(std::span<const std::string> arguments) {
  std::string text = real_path(".").string();
  for (const std::string& argument : arguments) text += '\0' + argument;
  return md5(text);
}

/// NAME.EXT for NAME-2.EXT, and any other name as it is.
fs::path without_number(fs::path path) {
  const std::string stem = path.stem();
  const std::size_t dash = stem.find_last_not_of("0123456789");
  if (dash == std::string::npos || stem[dash] != '-') return path;
  return path.replace_filename(stem.substr(0, dash) + path.extension().string());
}

/// One kind of use, reading or writing, that entries have made of files and folders so far.
class PathUses {
 public:
  void add(const fs::path& path, std::size_t entry) {
    at_[path] = entry + 1;
    for (fs::path above = path; above.has_relative_path();) {
      above = above.parent_path();
      beneath_[above] = entry + 1;
    }
  }

  /// The count of entries up to the last that used a folder above the path, or a file beneath it.
  std::size_t last_around(const fs::path& path) const {
    std::size_t last = find(beneath_, path);
    for (fs::path above = path; above.has_relative_path();) {
      above = above.parent_path();
      last = std::max(last, find(at_, above));
    }
    return last;
  }

  /// The same, with uses of the path itself.
  std::size_t last_touching(const fs::path& path) const {
    return std::max(find(at_, path), last_around(path));
  }

 private:
  using Counts = std::map<fs::path, std::size_t>;

  static std::size_t find(const Counts& counts, const fs::path& path) {
    const auto found = counts.find(path);
    return found == counts.end() ? 0 : found->second;
  }

  Counts at_, beneath_;
};

/// Finds what each entry must wait for, from the files that it and those before it use.
class EntryOrder {
 public:
  EntryOrder(std::span<const BatchEntry> entries, const fs::path& job_file)
      : entries_(entries), job_file_(settled(job_file)) {
    for (const BatchEntry& entry : entries) {
      if (!entry.facts) continue;
      for (const fs::path& output : entry.facts->files.outputs) {
        writes_pictures_ |= lower_case(output.extension()) == ".png";
        if (entry.facts->files.if_taken == IfTaken::rename) default_names_.insert(settled(output));
      }
    }
  }

  Result<> check_outputs(const JobFiles& files, const std::string& key) const {
    if (files.if_taken == IfTaken::rename) return {};
    for (const fs::path& output : files.outputs) {
      const fs::path path = settled(output);
      if (path == job_file_)
        return fail("cannot write " + output.string() + ": it is the batch's own file.",
                    "Give the output another name.");
      if (const auto other = writers_.find(path);
          other != writers_.end() && entries_[other->second].key != key)
        return fail(
            std::format("line {} writes {} too.", entries_[other->second].line, output.string()),
            "Give each job its own -o.");
    }
    return {};
  }

  /// Whether an entry after the one at `index` has written anything that these files' job reads.
  bool inputs_changed_after(std::size_t index, const JobFiles& files) {
    return std::ranges::any_of(find_reads(files), [&](const fs::path& path) {
      return writes_.last_touching(path) > index + 1;
    });
  }

  /// Entries are added in the order of the file.
  void add(std::size_t index, const JobFiles& files, BatchEntry& entry) {
    const std::set<fs::path> reads = find_reads(files);
    std::set<fs::path> writes;
    for (const auto* list : {&files.outputs, &files.updated})
      for (const fs::path& path : *list) writes.insert(settled(path));

    for (const fs::path& path : reads) {
      const auto writer = writers_.find(path);
      if (writer != writers_.end()) entry.needs.push_back(writer->second);
      entry.after = std::max(entry.after, writer == writers_.end() ? writes_.last_touching(path)
                                                                   : writes_.last_around(path));
    }
    for (const fs::path& path : writes)
      entry.after =
          std::max({entry.after, reads_.last_touching(path), writes_.last_touching(path)});

    for (const fs::path& path : reads) reads_.add(path, index);
    for (const fs::path& path : writes) writes_.add(path, index);
    for (const fs::path& output : files.outputs) {
      const fs::path path = settled(output);
      writers_[path] = index;
      if (lower_case(path.extension()) == ".xml") plan_sources_[path] = reads;
    }
  }

 private:
  std::set<fs::path> find_reads(const JobFiles& files) {
    std::set<fs::path> reads;
    for (std::vector<InputFile> waiting = files.inputs; !waiting.empty();) {
      const InputFile input = std::move(waiting.back());
      waiting.pop_back();
      const fs::path path = settled(input.path);
      reads.insert(path);
      // Of all that we write, only a plan names other files, and only those that its job read.
      if (const auto plan = plan_sources_.find(path); plan != plan_sources_.end())
        reads.insert(plan->second.begin(), plan->second.end());
      else if (!writers_.contains(path))
        std::ranges::copy(named_by(input), std::back_inserter(waiting));
    }
    // A default name may become NAME-2.EXT, so whatever uses such a name depends on it too.
    std::vector<fs::path> used(reads.begin(), reads.end());
    std::ranges::transform(files.outputs, std::back_inserter(used), settled);
    for (const fs::path& path : used)
      if (fs::path plain = without_number(path); plain != path && default_names_.contains(plain))
        reads.insert(std::move(plain));
    return reads;
  }

  const std::vector<InputFile>& named_by(const InputFile& input) {
    const auto [known, fresh] = named_.try_emplace(input);
    // Models are slow to load, and of the files that we write they can name only pictures.
    if (fresh && (input.kind != InputFile::Kind::model || writes_pictures_))
      known->second = files_named_by(input);
    return known->second;
  }

  std::span<const BatchEntry> entries_;
  fs::path job_file_;
  bool writes_pictures_ = false;
  std::set<fs::path> default_names_;

  PathUses reads_, writes_;
  std::map<fs::path, std::size_t> writers_;  ///< The last entry that has each file as an output.
  std::map<fs::path, std::set<fs::path>> plan_sources_;
  std::map<InputFile, std::vector<InputFile>> named_;
};

}  // namespace

std::vector<BatchEntry> relate_entries(const std::vector<JobLine>& lines, const BatchJob& job) {
  std::vector<BatchEntry> entries;
  for (const JobLine& line : lines) {
    BatchEntry& entry = entries.emplace_back(line.number);
    entry.facts = line.arguments.and_then(job.examine);
    if (line.arguments) entry.arguments = *line.arguments;
    entry.key = entry_key(entry.arguments);
  }

  EntryOrder order(entries, job.file);
  std::map<std::string, std::size_t> last_with_key;
  for (std::size_t index = 0; index < entries.size(); ++index) {
    BatchEntry& entry = entries[index];
    if (!entry.facts) continue;
    const auto twin = last_with_key.find(entry.key);
    entry.repeated = twin != last_with_key.end() &&
                     !order.inputs_changed_after(twin->second, entry.facts->files);
    if (entry.repeated) continue;
    if (const Result<> free = order.check_outputs(entry.facts->files, entry.key); !free) {
      entry.facts = std::unexpected(free.error());
      continue;
    }
    // Lines with one key share their records, so they never run at once.
    if (twin != last_with_key.end()) entry.after = twin->second + 1;
    last_with_key[entry.key] = index;
    order.add(index, entry.facts->files, entry);
  }
  return entries;
}

}  // namespace baolero
