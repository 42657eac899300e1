#pragma once

#include <array>

#include "baolero/dance/choreography.hpp"

/// What a choice of move costs, in the search over a song and in a live dance alike.
namespace baolero::dancing {

/// Where the hands, feet, hips and heading are, weighted by how hard each is to join.
using Outline = std::array<Vec3, 6>;

inline Outline outline_of(const HumanPose& pose) {
  const auto [at, turns] = pose_body(human_proportions(), pose);
  return {0.25f * at[Bone::left_hand],
          0.25f * at[Bone::right_hand],
          at[Bone::left_foot],
          at[Bone::right_foot],
          at[Bone::hips],
          turns[Bone::hips] * z_axis};
}

inline float outline_gap(const Outline& from, const Outline& to) {
  float gap = 0;
  for (std::size_t i = 0; i < from.size(); ++i) gap += glm::distance(from[i], to[i]);
  return gap;
}

/// For its energy and tempo, and for whom and by whom it was made.
inline float suit_cost(std::span<const Move> moves, std::size_t index, float bpm, float energy,
                       const ChoreographyOptions& options) {
  const Move& move = moves[index];
  // Quicker counts make the same move more violent.
  float cost = 2.5f * std::abs(move.energy * std::sqrt(bpm / 110) - energy) +
               0.3f * std::abs(std::log2(bpm / move.bpm));
  if (move.four_legged) cost += options.four_legged ? -0.7f : 100;
  if (index + options.favoured >= moves.size()) cost -= 1.2f;
  return cost;
}

/// For a move that was danced so many phrases ago.
inline float repeat_cost(std::size_t age) { return 0.35f + 1.6f / age; }

}  // namespace baolero::dancing
