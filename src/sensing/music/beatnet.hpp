#pragma once

#include <filesystem>
#include <span>
#include <vector>

#include "dense.hpp"
#include "frame.hpp"
#include "torch_file.hpp"

namespace baolero::music {

/// The network of Heydari, Cwitkowitz and Duan, "BeatNet" (ISMIR 2021): a convolution over the
/// bands, and two LSTM layers.
class BeatNet {
 public:
  static constexpr std::size_t cells = 150;

  /// What the network carries from one frame to the next.
  struct Memory {
    std::array<std::array<float, cells>, 2> outputs{};
    std::array<std::array<float, cells>, 2> states{};
  };

  /// An empty path means the folder that set-up filled.
  static Result<BeatNet> load(const std::filesystem::path& folder);

  /// Adds a vote for each of the next frames.
  void vote(std::span<const Bands> frames, Memory& memory, std::vector<Vote>& votes);

 private:
  struct Lstm {
    Dense from_input;
    Dense from_output;
    std::vector<float> bias;
  };

  explicit BeatNet(TorchFile file);

  std::vector<float> kernels_;
  std::vector<float> kernel_bias_;
  Dense embedding_;
  std::vector<float> embedding_bias_;
  std::vector<Lstm> layers_;
  Dense classes_;
  std::vector<float> class_bias_;
  /// Room to work in, with a row for each frame.
  std::vector<float> signals_;
  std::vector<float> sums_;
};

}  // namespace baolero::music
