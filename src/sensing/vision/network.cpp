#include "network.hpp"

#include <algorithm>
#include <openvino/runtime/core.hpp>
#include <stdexcept>

#include "baolero/core/cores.hpp"
#include "baolero/platform/file_ledger.hpp"
#include "baolero/platform/paths.hpp"

namespace baolero {
namespace {

std::shared_ptr<ov::Model> keep_outputs(const ov::Model& model, std::size_t input_values,
                                        std::initializer_list<std::size_t> sizes) {
  const auto values = [](const auto& node) { return ov::shape_size(node->get_shape()); };
  if (model.get_parameters().size() != 1 || values(model.get_parameters()[0]) != input_values)
    throw std::runtime_error("unexpected input");
  ov::ResultVector kept;
  for (const std::size_t size : sizes) {
    const auto found = std::ranges::find_if(model.get_results(), [&](const auto& result) {
      return values(result) == size && !std::ranges::contains(kept, result);
    });
    if (found == model.get_results().end()) throw std::runtime_error("missing output");
    kept.push_back(*found);
  }
  return std::make_shared<ov::Model>(kept, model.get_parameters());
}

}  // namespace

struct Network::State {
  ov::Core core;
  ov::CompiledModel model;
  std::vector<ov::InferRequest> requests;
};

Result<Network> Network::load(const std::filesystem::path& file, std::size_t input_values,
                              std::initializer_list<std::size_t> outputs, int slots, int parallel) {
  if (std::error_code error; !std::filesystem::is_regular_file(file, error))
    return fail("the model " + file.string() + " is missing.", models_hint);
  note_read(file);
  try {
    auto state = std::make_unique<State>();
    const auto model = keep_outputs(*state->core.read_model(file.string()), input_values, outputs);
    const int streams = std::min(parallel, static_cast<int>(usable_cores()));
    // Full precision gives the same landmarks on processors that would choose half.
    state->model = state->core.compile_model(
        model, "CPU", ov::num_streams(streams), ov::hint::inference_precision(ov::element::f32),
        ov::hint::enable_cpu_pinning(false), ov::hint::enable_hyper_threading(true));
    for (int i = 0; i < slots; ++i) state->requests.push_back(state->model.create_infer_request());
    return Network(std::move(state));
  } catch (const std::exception&) {
    return fail(file.string() + " is damaged, or is not the MediaPipe model of that name.",
                models_hint);
  }
}

std::span<float> Network::input(int slot) {
  while (std::ssize(state_->requests) <= slot)
    state_->requests.push_back(state_->model.create_infer_request());
  ov::Tensor tensor = state_->requests[slot].get_input_tensor();
  return {static_cast<float*>(tensor.data()), tensor.get_size()};
}

void Network::start(int slot) { state_->requests[slot].start_async(); }

void Network::wait(int slot) { state_->requests[slot].wait(); }

std::span<const float> Network::output(int slot, int index) {
  const ov::Tensor tensor = state_->requests[slot].get_output_tensor(index);
  return {static_cast<const float*>(tensor.data()), tensor.get_size()};
}

}  // namespace baolero
