#pragma once

#include "baolero/core/image.hpp"
#include "baolero/vision/landmarks.hpp"

namespace baolero {

/// The colours that a person wears, which tell them from others when paths cross.
class Appearance {
 public:
  Appearance() = default;
  Appearance(const Image& picture, const Landmarks& marks);

  /// From 0, for no colour in common, to 1. A part that either lacks does not count.
  float likeness(const Appearance& other) const;

  /// Moves a share of the way to another appearance.
  void learn(const Appearance& other, float share);

 private:
  static constexpr int levels = 5;
  /// Adds up to 1, or to 0 for a part outside the picture.
  using Histogram = std::array<float, std::size_t{levels} * levels * levels>;

  static Histogram count(const Image& picture, const Landmarks& marks, Mark from, Mark to,
                         int lines);

  std::array<Histogram, 2> parts_{};  ///< Torso and thighs.
};

}  // namespace baolero
