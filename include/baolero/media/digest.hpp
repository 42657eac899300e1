#pragma once

#include <cstddef>
#include <span>
#include <string>

namespace baolero {

/// In hexadecimal. It tells contents apart, and is no guard against someone who forges them.
std::string md5(std::span<const std::byte> bytes);

inline std::string md5(std::string_view text) { return md5(std::as_bytes(std::span(text))); }

}  // namespace baolero
