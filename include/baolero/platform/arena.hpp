#pragma once

#include <cstddef>
#include <span>

namespace baolero {

/// Maps words of memory at a multiple of 4 GiB. They take no room until they are written to. The
/// span is empty if there is no such place.
std::span<void*> map_arena(std::size_t bytes);
void unmap_arena(std::span<void*> arena);

}  // namespace baolero
