#pragma once

#include <filesystem>
#include <initializer_list>
#include <span>

#include "baolero/core/pimpl.hpp"
#include "baolero/core/result.hpp"

namespace baolero {

/// A TFLite model under OpenVINO, with slots that run side by side.
/// After loading, a failure is an exception, which `PersonTracker` catches.
class Network {
 public:
  /// `outputs` names what to keep by its number of values, in order where they are equal; the rest
  /// is never computed. `parallel` slots share the cores.
  static Result<Network> load(const std::filesystem::path& file, std::size_t input_values,
                              std::initializer_list<std::size_t> outputs, int slots, int parallel);

  /// A slot beyond those that `load` made is added.
  std::span<float> input(int slot);
  void start(int slot);
  void wait(int slot);
  /// In the order given to `load`.
  std::span<const float> output(int slot, int index);

 private:
  struct State;
  explicit Network(Pimpl<State> state) : state_(std::move(state)) {}

  Pimpl<State> state_;
};

}  // namespace baolero
