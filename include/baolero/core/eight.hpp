#pragma once

#include <cstdint>

#ifdef __SSE__
#include <xmmintrin.h>
#endif

// These are always inlined, so how a vector would be passed does not matter.
#pragma GCC diagnostic ignored "-Wpsabi"
#define BAOLERO_INLINE [[gnu::always_inline]] inline

/// A copy of the function for AVX2 is picked when the program starts.
#if defined(__x86_64__) && !defined(__clang__)  // Clang cannot return vectors to such a copy.
#define BAOLERO_EIGHT_WIDE [[gnu::target_clones("arch=x86-64-v3", "default")]]
#else
#define BAOLERO_EIGHT_WIDE
#endif

/// Eight numbers at a time, in the compiler's own vectors. For the engine's own loops over pixels.
namespace baolero::wide {

using Eight = float __attribute__((vector_size(32)));
using EightInts = std::int32_t __attribute__((vector_size(32)));

inline constexpr Eight lanes{0, 1, 2, 3, 4, 5, 6, 7};

BAOLERO_INLINE Eight all(float value) {
  const Eight first{value};
  return __builtin_shufflevector(first, first, 0, 0, 0, 0, 0, 0, 0, 0);
}
BAOLERO_INLINE Eight least(const Eight& a, const Eight& b) { return a < b ? a : b; }
BAOLERO_INLINE Eight most(const Eight& a, const Eight& b) { return a > b ? a : b; }
/// What is not a number becomes `low`.
BAOLERO_INLINE Eight between(const Eight& value, const Eight& low, const Eight& high) {
  return least(most(value, low), high);
}
BAOLERO_INLINE Eight floats(const EightInts& v) { return __builtin_convertvector(v, Eight); }
BAOLERO_INLINE EightInts ints(const Eight& v) { return __builtin_convertvector(v, EightInts); }

BAOLERO_INLINE Eight roots(const Eight& v) {
  Eight root{};
  for (int i = 0; i < 8; ++i) root[i] = __builtin_sqrtf(v[i]);
  return root;
}

/// Whether a comparison holds anywhere.
BAOLERO_INLINE bool any(const EightInts& holds) {
  const auto both = __builtin_shufflevector(holds, holds, 0, 1, 2, 3) |
                    __builtin_shufflevector(holds, holds, 4, 5, 6, 7);
#ifdef __SSE__
  return _mm_movemask_ps(__builtin_bit_cast(__m128, both)) != 0;
#else
  return (both[0] | both[1] | both[2] | both[3]) != 0;
#endif
}

}  // namespace baolero::wide
