#include "beatnet.hpp"

#include <algorithm>
#include <cmath>
#include <stdexcept>

#include "baolero/platform/paths.hpp"
#include "baolero/platform/whole_file.hpp"

namespace baolero::music {
namespace {

constexpr std::size_t cells = BeatNet::cells;
constexpr std::size_t gate_count = 4 * cells;
constexpr std::size_t kernel_taps = 10;
constexpr std::size_t pooled_count = 131;  ///< For each of the two kernels.
constexpr std::size_t max_model_bytes = 4 << 20;

/// Lambert's continued fraction, within 1e-4, with no call to stop the vectoriser.
inline float quick_tanh(float value) {
  const float x = std::min(std::max(value, -4.97f), 4.97f);
  const float s = x * x;
  return x * (135135 + s * (17325 + s * (378 + s))) / (135135 + s * (62370 + s * (3150 + s * 28)));
}

inline float quick_sigmoid(float value) { return 0.5f + 0.5f * quick_tanh(0.5f * value); }

/// Convolves, rectifies, and keeps the larger of each pair.
BAOLERO_WIDE void convolve_bands(const Bands& bands, const float* kernel, float bias,
                                 float* pooled) {
  std::array<float, 2 * pooled_count> sums;
  for (std::size_t i = 0; i < sums.size(); ++i) {
    float sum = bias;
    for (std::size_t tap = 0; tap < kernel_taps; ++tap) sum += kernel[tap] * bands[i + tap];
    sums[i] = std::max(0.f, sum);
  }
  for (std::size_t i = 0; i < pooled_count; ++i) pooled[i] = std::max(sums[2 * i], sums[2 * i + 1]);
}

/// The gates are in PyTorch's order: input, forget, cell, output.
BAOLERO_WIDE void step_cells(const float* __restrict gates, float* __restrict states,
                             float* __restrict outputs) {
  for (std::size_t i = 0; i < cells; ++i)
    states[i] = quick_sigmoid(gates[cells + i]) * states[i] +
                quick_sigmoid(gates[i]) * quick_tanh(gates[2 * cells + i]);
  for (std::size_t i = 0; i < cells; ++i)
    outputs[i] = quick_sigmoid(gates[3 * cells + i]) * quick_tanh(states[i]);
}

}  // namespace

Result<BeatNet> BeatNet::load(const std::filesystem::path& folder) {
  const auto path =
      (folder.empty() ? find_installed(installed_models, BAOLERO_MODEL_DIR) : folder) /
      "beatnet_1.pt";

  if (std::error_code error; !std::filesystem::is_regular_file(path, error))
    return fail("the model " + path.string() + " is missing.", models_hint);
  const auto file = read_whole_file(path, max_model_bytes);
  if (!file) return fail(file.error().message, models_hint);
  try {
    return BeatNet(TorchFile(*file));
  } catch (const std::runtime_error& error) {
    return fail(path.string() + " is damaged, or is not BeatNet's model: " + error.what() + ".",
                models_hint);
  }
}

BeatNet::BeatNet(TorchFile file)
    : kernels_(file.tensor("conv1.weight", {2, 1, kernel_taps})),
      kernel_bias_(file.tensor("conv1.bias", {2})),
      embedding_(file.tensor("linear0.weight", {cells, 2 * pooled_count}), 2 * pooled_count),
      embedding_bias_(file.tensor("linear0.bias", {cells})),
      classes_(file.tensor("linear.weight", {3, cells}), cells),
      class_bias_(file.tensor("linear.bias", {3})) {
  for (const std::string layer : {"0", "1"}) {
    const auto matrix = [&](const char* name) {
      return Dense(file.tensor(name + layer, {gate_count, cells}), cells);
    };
    std::vector<float> bias = file.tensor("lstm.bias_ih_l" + layer, {gate_count});
    const std::vector<float> more = file.tensor("lstm.bias_hh_l" + layer, {gate_count});
    for (std::size_t i = 0; i < gate_count; ++i) bias[i] += more[i];
    layers_.push_back({matrix("lstm.weight_ih_l"), matrix("lstm.weight_hh_l"), std::move(bias)});
  }
}

void BeatNet::vote(std::span<const Bands> frames, Memory& memory, std::vector<Vote>& votes) {
  const auto rows_of = [&](const std::vector<float>& bias, std::vector<float>& rows) {
    rows.clear();
    for (std::size_t t = 0; t < frames.size(); ++t)
      rows.insert(rows.end(), bias.begin(), bias.end());
    return std::span(rows);
  };
  // Each step runs through all the frames before the next, so that its weights stay in the cache.
  sums_.resize(frames.size() * 2 * pooled_count);
  for (std::size_t t = 0; t < frames.size(); ++t)
    for (std::size_t k = 0; k < 2; ++k)
      convolve_bands(frames[t], &kernels_[k * kernel_taps], kernel_bias_[k],
                     &sums_[(2 * t + k) * pooled_count]);
  embedding_.add_to(rows_of(embedding_bias_, signals_), sums_);
  for (std::size_t layer = 0; layer < layers_.size(); ++layer) {
    layers_[layer].from_input.add_to(rows_of(layers_[layer].bias, sums_), signals_);
    for (std::size_t t = 0; t < frames.size(); ++t) {
      const auto gates = std::span(sums_).subspan(t * gate_count, gate_count);
      layers_[layer].from_output.add_to(gates, memory.outputs[layer]);
      step_cells(gates.data(), memory.states[layer].data(), memory.outputs[layer].data());
      std::ranges::copy(memory.outputs[layer], &signals_[t * cells]);
    }
  }
  classes_.add_to(rows_of(class_bias_, sums_), signals_);
  for (std::size_t t = 0; t < frames.size(); ++t) {
    std::array scores{sums_[3 * t], sums_[3 * t + 1], sums_[3 * t + 2]};
    const float most = std::ranges::max(scores);
    for (float& score : scores) score = std::exp(score - most);
    const auto [other_beat, downbeat, none] = scores;
    const float total = other_beat + downbeat + none;
    votes.push_back({(other_beat + downbeat) / total, downbeat / total});
  }
}

}  // namespace baolero::music
