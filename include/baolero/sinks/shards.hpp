#pragma once

#include <cstdint>
#include <filesystem>

#include "baolero/core/result.hpp"

namespace baolero {

/// Splits one film among several runs of the same job. Each run plans the whole film, so
/// springs and camera match a single run, but draws only its own frames.
struct Sharding {
  enum class Step : std::uint8_t {
    whole,
    lead,  ///< Makes a short film whole. For a long one it only writes the `Split`.
    draw,  ///< Writes one shard's pictures into the folder.
    join,  ///< Copies the shards into the outputs, and adds the sound and all other outputs.
  };

  Step step = Step::whole;
  std::filesystem::path folder;
  int shard = 0;        ///< The shard that `Step::draw` draws, from 1.
  double shard_s = 30;  ///< The maximum length of a shard.
};

/// How a film is divided into shards.
struct Split {
  std::size_t frames = 0;
  int shards = 1;

  /// Shards count from 1. For `shards + 1` it returns the end of the film.
  std::size_t first_frame(int shard) const { return frames * (shard - 1) / shards; }
};

std::filesystem::path split_file(const std::filesystem::path& folder);
Result<Split> read_split(const std::filesystem::path& folder);

}  // namespace baolero
