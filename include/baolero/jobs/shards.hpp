#pragma once

#include <cstdint>
#include <filesystem>

#include "baolero/core/result.hpp"

namespace baolero {

/// One film made by several runs of the same job. Each run plays the whole performance, so hair
/// and camera are as in a single run, and draws only its own frames.
struct Sharding {
  enum class Step : std::uint8_t {
    whole,
    lead,  ///< Makes a short film whole. Of a long one it writes only the split.
    draw,  ///< Writes one shard's pictures into the folder.
    join,  ///< Copies the shards into the outputs, and adds the sound and all other outputs.
  };

  Step step = Step::whole;
  std::filesystem::path folder;
  int shard = 0;        ///< To draw, from 1.
  double shard_s = 30;  ///< The lead makes no shard longer.
};

/// How the lead cut a film.
struct Split {
  std::size_t frames = 0;
  int shards = 1;

  /// Shards count from 1, and the one after the last begins at the end.
  std::size_t first_frame(int shard) const { return frames * (shard - 1) / shards; }
};

std::filesystem::path split_file(const std::filesystem::path& folder);
Result<Split> read_split(const std::filesystem::path& folder);

}  // namespace baolero
