#pragma once

#include "baolero/core/image.hpp"

namespace baolero::gpu {

/// The halves of an image, down to one pixel. `colour` is false for one that holds plain numbers.
std::vector<Image> make_mipmaps(const Image& source, bool colour);

}  // namespace baolero::gpu
