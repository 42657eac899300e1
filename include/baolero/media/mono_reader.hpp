#pragma once

#include <filesystem>
#include <memory>
#include <span>

#include "baolero/core/result.hpp"

namespace baolero {

/// A file's sound from start to end as one channel, on the same clock as `SoundReader`. A channel
/// in antiphase with the others is turned over, so that they do not cancel.
class MonoReader {
 public:
  /// A file that is seen to be over the limit of a song's length is refused.
  static Result<MonoReader> open(const std::filesystem::path& path, int sample_rate);

  MonoReader(MonoReader&&) noexcept;
  MonoReader& operator=(MonoReader&&) noexcept;
  ~MonoReader();

  /// What the file says, which may be a guess, or 0.
  double stated_duration_s() const;
  /// Whether anything read so far had to be skipped.
  bool met_damage() const;

  /// Returns how many samples it gave, which is fewer than there is room for only at the end.
  std::size_t read(std::span<float> samples);

 private:
  struct State;
  explicit MonoReader(std::unique_ptr<State> state);

  std::unique_ptr<State> state_;
};

}  // namespace baolero
