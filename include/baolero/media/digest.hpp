#pragma once

#include <cstddef>
#include <span>
#include <string>

namespace baolero {

/// The MD5 digest in hexadecimal. It is for telling contents apart, not for security.
std::string md5(std::span<const std::byte> bytes);

inline std::string md5(std::string_view text) { return md5(std::as_bytes(std::span(text))); }

}  // namespace baolero
