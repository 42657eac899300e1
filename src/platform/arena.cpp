#include "baolero/platform/arena.hpp"

#include <sys/mman.h>

#include <bit>
#include <cstdint>

namespace baolero {

std::span<void*> map_arena(std::size_t bytes) {
  constexpr std::uintptr_t alignment = std::uintptr_t{1} << 32U;
  constexpr int max_tries = 1000;
  std::uintptr_t wanted = 0;
  for (int tries = 0; tries < max_tries; ++tries) {
    void* const start = mmap(std::bit_cast<void*>(wanted), bytes, PROT_READ | PROT_WRITE,
                             MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    if (start == MAP_FAILED) break;
    const auto address = std::bit_cast<std::uintptr_t>(start);
    if (address % alignment == 0) return {static_cast<void**>(start), bytes / sizeof(void*)};
    munmap(start, bytes);
    wanted = (wanted == 0 ? address - address % alignment : wanted) - alignment;
  }
  return {};
}

void unmap_arena(std::span<void*> arena) {
  if (!arena.empty()) munmap(static_cast<void*>(arena.data()), arena.size_bytes());
}

}  // namespace baolero
