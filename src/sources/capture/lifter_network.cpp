#include "lifter_network.hpp"

#include <Eigen/Core>
#include <bit>
#include <cstdint>

namespace baolero::capture {
namespace {

struct DenseLayer {
  Eigen::MatrixXf weights;
  Eigen::VectorXf biases;

  Eigen::MatrixXf apply(const Eigen::MatrixXf& frames) const {
    return (weights * frames).colwise() + biases;
  }
};

// NOLINTNEXTLINE(modernize-avoid-c-arrays): std::to_array is far too slow for so many.
constexpr std::uint32_t lifter_words[] = {
#include "lifter.net.inc"
};

/// bench/train_lifter.py describes the layout.
std::vector<DenseLayer> read_layers(std::span<const std::uint32_t> words) {
  std::vector<DenseLayer> layers;
  while (!words.empty()) {
    const std::size_t rows = words[0];
    const std::size_t columns = words[1];
    const auto packed = words.subspan(2 + 2 * rows);
    DenseLayer layer{Eigen::MatrixXf(rows, columns), Eigen::VectorXf(rows)};
    for (std::size_t row = 0, i = 0; row < rows; ++row) {
      layer.biases(row) = std::bit_cast<float>(words[2 + rows + row]);
      for (std::size_t column = 0; column < columns; ++column, ++i)
        layer.weights(row, column) = std::bit_cast<float>(words[2 + row]) *
                                     static_cast<std::int8_t>(packed[i / 4] >> (8 * (i % 4)));
    }
    layers.push_back(std::move(layer));
    words = packed.subspan((rows * columns + 3) / 4);
  }
  return layers;
}

/// Layer normalisation: each frame's values get a mean of 0 and a variance of 1.
Eigen::MatrixXf standardise(Eigen::MatrixXf frames) {
  constexpr float least_variance = 1e-5f;
  for (auto frame : frames.colwise()) {
    frame.array() -= frame.mean();
    frame /= std::sqrt(frame.squaredNorm() / static_cast<float>(frame.size()) + least_variance);
  }
  return frames;
}

}  // namespace

std::vector<float> run_lifter_network(std::span<const float> inputs) {
  static const std::vector<DenseLayer> layers = read_layers(lifter_words);
  const Eigen::Index width = layers.front().weights.cols();
  Eigen::MatrixXf state = layers.front().apply(
      Eigen::Map<const Eigen::MatrixXf>(inputs.data(), width, std::ssize(inputs) / width));
  for (std::size_t i = 1; i + 1 < layers.size(); i += 2)
    state += layers[i + 1].apply(layers[i].apply(standardise(state)).cwiseMax(0.f));
  const Eigen::MatrixXf outputs = layers.back().apply(state);
  return {outputs.reshaped().begin(), outputs.reshaped().end()};
}

}  // namespace baolero::capture
