#pragma once

#include "baolero/jobs/jobs.hpp"
#include "outputs.hpp"

namespace baolero {

/// The job's outputs, or in their place the files of its shard.
Result<Outputs> stage_outputs(const ShowOptions& show);

/// Where a shard keeps its part of an output.
std::filesystem::path shard_file(const Sharding& sharding, int shard,
                                 const std::filesystem::path& output);

/// Writes the split and returns true, unless the film is better made in one piece.
Result<bool> lead_shards(const Sharding& sharding, const Outputs& outputs, std::size_t frames,
                         double fps);

/// The split, if it is of a film of this length and has the shard that is asked for.
Result<Split> open_split(const Sharding& sharding, std::size_t frames);

}  // namespace baolero
