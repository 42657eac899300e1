#pragma once

#include <filesystem>
#include <functional>
#include <nlohmann/json.hpp>

#include "baolero/core/result.hpp"

/// A sound as the page plays and draws it. Browsers read fewer types than we do.
namespace baolero {

/// Bytes that are made as they are asked for.
struct Stream {
  std::size_t size = 0;
  /// Returns at least one byte from an offset, and at most so many. It is fastest in order.
  std::function<std::string(std::size_t offset, std::size_t most)> read;
};

/// A part of a sound as a WAV file.
Stream stream_wav(const std::filesystem::path& path, double start_s, double duration_s);

/// The sound's loudness from 0 to 100, at even steps through its `duration`.
Result<nlohmann::json> outline_sound(const std::filesystem::path& path);

}  // namespace baolero
