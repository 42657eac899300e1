#pragma once

#include <optional>
#include <string>

#include "baolero/core/image.hpp"

/// Resampling and encoding. `colour` says that an image is sRGB, and not plain numbers.
namespace baolero::packing {

/// Between a pixel and values from 0 to 1 that may be mixed.
Vec4 to_values(Pixel pixel, bool colour);
Pixel to_pixel(Vec4 values, bool colour);

/// Averages the area under each new pixel, so that what alpha hides does not seep into what shows.
Image shrink(const Image& image, Size size, bool colour);
/// The same shape with no side over the limit, and never larger.
Size fit_side(Size size, int max_side_px);
bool is_opaque(const Image& image);
/// Of what shows, in decibels. Nothing if they are alike.
std::optional<float> psnr_db(const Image& truth, const Image& other);

/// Each is empty if its library fails. Quality 100 is lossless, and `keep_hidden` keeps the colour
/// where alpha is 0.
std::string to_webp(const Image& image, float quality, bool keep_hidden);
std::string to_jpeg(const Image& image);
/// ASTC in square blocks, with every mipmap, under Zstandard.
std::string to_ktx2(const Image& image, int block_px, bool colour);

}  // namespace baolero::packing
