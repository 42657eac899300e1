#pragma once

#include <cstdint>
#include <string_view>

namespace baolero {

/// The 32-bit FNV-1a hash. To hash several pieces as one, pass each result on as `hash`.
constexpr std::uint32_t fnv1a(std::string_view bytes, std::uint32_t hash = 2166136261U) {
  for (const unsigned char byte : bytes) hash = (hash ^ byte) * 16777619U;
  return hash;
}

}  // namespace baolero
