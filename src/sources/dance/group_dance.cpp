#include "baolero/dance/group_dance.hpp"

#include <algorithm>

namespace baolero {

GroupDance::GroupDance(const Song& song, std::span<const Move> moves,
                       std::span<const std::shared_ptr<const Avatar>> dancers,
                       const GroupDanceOptions& options)
    : song_(&song),
      moves_(moves),
      options_(options),
      all_ponies_(std::ranges::all_of(dancers, &Avatar::four_legged)) {
  for (const auto& dancer : dancers)
    if (const bool pony = has_pony_steps(*dancer); !plans_.contains(pony))
      plans_[pony] = choreograph(song, moves, {options.seed, pony, options.favoured});
}

Performance GroupDance::part(const Avatar& dancer, int index, int count, Run frames) const {
  const float depth =
      count > 1 ? options_.formation_depth_m / dancer.proportions.leg_length_m() : 0;
  return dance_part(
      *song_, moves_, plans_.at(has_pony_steps(dancer)),
      {options_.fps, options_.accent, options_.together, index, count, depth, frames});
}

}  // namespace baolero
