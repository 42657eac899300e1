#include "shard_files.hpp"

#include <algorithm>
#include <cmath>
#include <format>
#include <sstream>

#include "baolero/core/limits.hpp"
#include "baolero/platform/paths.hpp"
#include "baolero/platform/whole_file.hpp"

namespace baolero {
namespace {

constexpr std::string_view split_heading = "baolero-shards 1\n";
/// An encoder gives fewer frames than this another delay, which would not join the rest.
constexpr std::size_t least_shard_frames = 8;

bool is_sharded_type(const std::filesystem::path& output) {
  const SinkType* type = find_sink_type(output);
  return type && type->joins;
}

/// Whether shards would help: some output needs every frame, and all that do can be joined.
bool can_be_split(std::span<const std::filesystem::path> outputs) {
  return std::ranges::any_of(outputs, is_sharded_type) &&
         std::ranges::all_of(outputs, [](const std::filesystem::path& output) {
           return is_sharded_type(output) || !find_sink_type(output)->needs_all_frames();
         });
}

/// For a folder that has held no shards. Fails if it has a file that a shard or the split would
/// replace.
Result<> check_no_strangers(const std::filesystem::path& folder) {
  std::error_code error;
  for (std::filesystem::directory_iterator entry(folder, error); entry != end(entry);
       entry.increment(error)) {
    const std::filesystem::path& path = entry->path();
    const bool numbered = path.stem().string().find_first_not_of("0123456789") == std::string::npos;
    if (path == split_file(folder) || (numbered && is_sharded_type(path)))
      return fail("the shards would replace " + path.string() + ".",
                  "Give --shard-dir a folder of its own.");
  }
  return {};
}

}  // namespace

std::filesystem::path split_file(const std::filesystem::path& folder) { return folder / "split"; }

Result<Split> read_split(const std::filesystem::path& folder) {
  const auto text = read_whole_file(split_file(folder), limits::max_settings_bytes);
  Split split;
  if (text && text->starts_with(split_heading) &&
      std::istringstream(text->substr(split_heading.size())) >> split.frames >> split.shards &&
      split.shards >= 1 && split.shards <= limits::max_shards)
    return split;
  return fail(split_file(folder).string() + " is missing, damaged or of a newer version.",
              "Run the same command with --shard lead first.");
}

std::vector<std::filesystem::path> shard_files(const Sharding& sharding,
                                               std::span<const std::filesystem::path> outputs) {
  std::vector<std::filesystem::path> parts;
  for (const std::filesystem::path& output : outputs)
    if (const auto part = shard_file(sharding, sharding.shard, output);
        is_sharded_type(output) && !std::ranges::contains(parts, part))
      parts.push_back(part);
  return parts;
}

std::filesystem::path shard_file(const Sharding& sharding, int shard,
                                 const std::filesystem::path& output) {
  return sharding.folder / std::format("{}{}", shard, extension_of(output));
}

Result<bool> lead_shards(const Sharding& sharding, std::span<const std::filesystem::path> outputs,
                         const Film& film) {
  const std::size_t frames = film.frames;
  const auto shards = static_cast<std::size_t>(
      std::min<double>({std::ceil(frames / (sharding.shard_s * film.fps) - 1e-9),
                        static_cast<double>(frames) / least_shard_frames, limits::max_shards}));
  const bool ours = read_split(sharding.folder).has_value();
  std::error_code error;
  if (ours) std::filesystem::remove(split_file(sharding.folder), error);
  if (shards < 2 || !can_be_split(outputs)) return false;
  if (auto free = ours ? Result<>() : check_no_strangers(sharding.folder); !free)
    return std::unexpected(free.error());
  std::filesystem::create_directories(sharding.folder, error);
  return save_file(split_file(sharding.folder),
                   std::format("{}{} {}\n", split_heading, frames, shards))
      .transform([] { return true; });
}

Result<Split> open_split(const Sharding& sharding, std::size_t frames) {
  return read_split(sharding.folder).and_then([&](const Split& split) -> Result<Split> {
    const std::string name = split_file(sharding.folder).string();
    if (split.frames != frames)
      return fail(std::format("{} is for a film of {} frames, and this one has {}.", name,
                              split.frames, frames),
                  "Give every step the same command, files and version of Baolero.");
    if (sharding.shard > split.shards)
      return fail(std::format("{} has no shard {}.", name, sharding.shard),
                  std::format("They count from 1 to {}.", split.shards));
    return split;
  });
}

}  // namespace baolero
