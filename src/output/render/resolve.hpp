#pragma once

#include <span>

#include "shader_data.hpp"

namespace baolero::gpu {

/// The size of an image that `enlarge` turns into one of this size.
inline Size half_size(Size size) { return {(size.width + 1) / 2, (size.height + 1) / 2}; }

/// Doubles an image of `half_size(size)`, smoothly.
Image enlarge(std::span<const Pixel> half, Size size);

/// Lays the actor over an area of the picture. `samples` holds two by two for each pixel of the
/// area, multiplied by their alpha. They are averaged in linear light.
void resolve_over(Image& picture, Area area, std::span<const Pixel> samples);

}  // namespace baolero::gpu
