#pragma once

#include <filesystem>
#include <vector>

#include "baolero/core/image.hpp"
#include "baolero/core/pimpl.hpp"
#include "baolero/core/result.hpp"
#include "baolero/vision/landmarks.hpp"

namespace baolero {

/// Finds the outline of a person who has been tracked, with the landmark model's segmentation.
class Segmenter {
 public:
  static Result<Segmenter> create(const std::filesystem::path& models);

  /// The chance that each cell of a grid over the picture shows the person, in rows from the top.
  /// The landmarks are in the picture's pixels.
  Result<std::vector<float>> segment(const Image& picture, const Landmarks& marks, Size grid);

 private:
  struct State;
  explicit Segmenter(Pimpl<State> state) : state_(std::move(state)) {}

  Pimpl<State> state_;
};

}  // namespace baolero
