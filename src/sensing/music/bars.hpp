#pragma once

#include <optional>
#include <span>
#include <vector>

#include "frame.hpp"

/// The bar-pointer model of Krebs, Böck and Widmer, "An efficient state-space model for joint tempo
/// and meter tracking" (ISMIR 2015).
namespace baolero::music {

/// The places that a beat can have: four in a bar of four, then three in a bar of three.
inline constexpr std::array place_positions{1, 2, 3, 4, 1, 2, 3};
inline constexpr std::array following_places{1, 2, 3, 0, 5, 6, 4};
inline constexpr int place_count = place_positions.size();

/// A beat is expected to sound within the first sixteenth of its length.
constexpr int struck_frames(int beat_frames) { return (beat_frames + 15) / 16; }

/// The chance that a beat of one length follows one of another, each counted from the shortest.
using TempoChanges = std::array<std::array<float, beat_lengths>, beat_lengths>;
const TempoChanges& tempo_changes();

struct DecodedBeat {
  int frame = 0;
  int frames = 0;  ///< Until the next.
  int place = 0;
};

/// The likeliest unbroken chain of beats through the votes, by Viterbi's algorithm. It may be made
/// to carry on from a known first beat.
std::vector<DecodedBeat> decode_bars(std::span<const Vote> votes, std::optional<DecodedBeat> first);

}  // namespace baolero::music
