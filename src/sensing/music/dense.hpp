#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <vector>

namespace baolero::music {

/// A fully connected layer in 16-bit integers. A recurrent network reads all its weights for each
/// frame, so its speed is that of the cache, and halving their size doubles it.
class Dense {
 public:
  static constexpr std::size_t strip_outputs = 40;

  /// The weights of two neighbouring inputs, side by side, for each output of a strip.
  struct alignas(32) Pairs {
    std::array<std::int16_t, 2 * strip_outputs> weights;
  };

  /// `weights` has a row of `inputs` values for each output.
  Dense(std::span<const float> weights, std::size_t inputs);

  /// Adds the product of the weights and each row of `inputs` to that row of `outputs`.
  void add_to(std::span<float> outputs, std::span<const float> inputs);

 private:
  std::size_t input_count_;
  std::size_t pair_count_;
  std::vector<Pairs> strips_;
  std::vector<float> scales_;  ///< For each output.
  /// The latest inputs as integers, and the unit of each row.
  std::vector<std::int16_t> whole_;
  std::vector<float> units_;
};

}  // namespace baolero::music
