#pragma once

#include <cstdint>
#include <string>

#include "baolero/core/image.hpp"
#include "baolero/core/result.hpp"

namespace baolero {

/// `quick` gives every row the Paeth filter. `small` tries each filter on each row.
enum class PngEffort : std::uint8_t { quick, small };

/// The bytes of a PNG file, tagged as sRGB. It fails for an image with no pixels.
Result<std::string> encode_png(const Image& image, PngEffort effort = PngEffort::quick);

}  // namespace baolero
