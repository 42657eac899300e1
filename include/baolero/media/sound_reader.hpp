#pragma once

#include <filesystem>
#include <span>

#include "baolero/core/pimpl.hpp"
#include "baolero/core/result.hpp"

namespace baolero {

/// Reads a file's sound as stereo, in sync with its video. Wherever the file has no sound (before
/// it starts, in a gap, after it ends) it gives silence, so it never ends.
class SoundReader {
 public:
  static constexpr int sample_rate = 48000;

  static Result<SoundReader> open(const std::filesystem::path& path, double start_s = 0);

  /// Fills both channels, which must be of equal length, with the next samples.
  void read(std::span<float> left, std::span<float> right);

 private:
  struct State;
  explicit SoundReader(Pimpl<State> state) : state_(std::move(state)) {}

  Pimpl<State> state_;
};

}  // namespace baolero
