#pragma once

#include <sched.h>

#include <algorithm>
#include <array>

namespace baolero {

/// How many cores the calling thread may run on. Under `taskset`, or in a Slurm allocation, that is
/// fewer than the machine has.
inline unsigned usable_cores() {
  std::array<cpu_set_t, 8> mask{};  // Linux supports 8,192 cores, and one set holds 1,024.
  ::sched_getaffinity(0, sizeof mask, mask.data());
  return static_cast<unsigned>(std::max(CPU_COUNT_S(sizeof mask, mask.data()), 1));
}

}  // namespace baolero
