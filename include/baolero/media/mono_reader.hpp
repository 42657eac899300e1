#pragma once

#include <filesystem>
#include <span>

#include "baolero/core/pimpl.hpp"
#include "baolero/core/result.hpp"

namespace baolero {

/// Reads a file's sound as mono, with the same timing as `SoundReader`. A channel in antiphase with
/// the others is inverted, so that they do not cancel.
class MonoReader {
 public:
  /// A file that is seen to be over the limit of a song's length is refused.
  static Result<MonoReader> open(const std::filesystem::path& path, int sample_rate);

  /// The duration that the file declares, which may be an estimate, or 0 if it has none.
  double stated_duration_s() const;
  /// Whether damaged data has been skipped so far.
  bool met_damage() const;

  /// Reads the next samples and returns their count. It fills the span except at the end.
  std::size_t read(std::span<float> samples);

 private:
  struct State;
  explicit MonoReader(Pimpl<State> state) : state_(std::move(state)) {}

  Pimpl<State> state_;
};

}  // namespace baolero
