#pragma once

#include <functional>
#include <optional>
#include <string_view>

#include "baolero/core/image.hpp"

/// Textures' files. The runtime has no FFmpeg, so these use each format's own library.
namespace baolero {

/// Such as "image/png", going by the first bytes. Empty if it is not PNG, JPEG, WebP or KTX2.
std::string_view image_type(std::string_view file);

/// Nothing if the file is damaged. `vet` sees the size before memory is taken, and may throw.
std::optional<Image> decode_image(std::string_view file,
                                  const std::function<void(Size)>& check_size);

/// The same for the largest mipmap of a KTX2 file of ASTC blocks.
std::optional<Image> decode_ktx2(std::string_view file,
                                 const std::function<void(Size)>& check_size);

}  // namespace baolero
