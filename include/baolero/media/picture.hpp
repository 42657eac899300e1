#pragma once

#include "baolero/core/image.hpp"
#include "baolero/core/result.hpp"

namespace baolero {

/// The image at another size, filtered so that it does not alias.
Result<Image> resize(const Image& image, Size size);

}  // namespace baolero
