#pragma once

#include "baolero/dance/choreography.hpp"

namespace baolero {

/// Parts the counts into phrases, each with its role and level but no move yet.
std::vector<Phrase> lay_out_phrases(const Song& song, std::span<const Count> counts);

/// The index of the section at a time, and the section. A song with none has one of its own mood.
std::size_t section_index(const Song& song, double time_s);
Section section_of(const Song& song, std::size_t index);

/// From 0 to 1, the same on every machine for the same numbers.
inline float scatter(std::uint64_t a, std::uint64_t b, std::uint64_t c = 0) {
  std::uint64_t bits = 0;
  for (const std::uint64_t part : {a, b, c}) {
    bits = (bits + part + 1) * 0x9e3779b97f4a7c15;
    bits = (bits ^ bits >> 29) * 0xbf58476d1ce4e5b9;
    bits ^= bits >> 32;
  }
  return static_cast<float>(bits >> 40) / (1 << 24);
}

}  // namespace baolero
