#pragma once

#include "baolero/sinks/shards.hpp"
#include "baolero/sinks/sink_table.hpp"

namespace baolero {

/// The files that the shard which is being drawn writes, for a film's outputs.
std::vector<std::filesystem::path> shard_files(const Sharding& sharding,
                                               std::span<const std::filesystem::path> outputs);

/// Where a shard keeps its part of an output.
std::filesystem::path shard_file(const Sharding& sharding, int shard,
                                 const std::filesystem::path& output);

/// Writes the split and returns true, unless the film is better made in one piece.
Result<bool> lead_shards(const Sharding& sharding, std::span<const std::filesystem::path> outputs,
                         const Film& film);

/// The split, if it is of a film of this length and has the shard that is asked for.
Result<Split> open_split(const Sharding& sharding, std::size_t frames);

}  // namespace baolero
