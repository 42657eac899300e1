#pragma once

#include <filesystem>
#include <string_view>

namespace baolero {

/// The font of captions, which has Latin, Chinese, Japanese and Korean.
inline constexpr std::string_view text_font = "NotoSansCJKsc-VF.ttf";

/// The path of one of the bundled fonts.
std::filesystem::path find_font(std::string_view name);

}  // namespace baolero
