#pragma once

#include "film.hpp"
#include "stills.hpp"

namespace baolero {

/// The outputs that a film's pictures go into, for its step of any sharding.
class FilmSinks {
 public:
  /// For a join, this already copies the shards.
  static Result<FilmSinks> open(const Film& film, const Outputs& outputs, const Reel& reel,
                                const Monitor& monitor);

  bool wants(std::size_t frame) const;
  Result<> add(std::size_t frame, const Image& picture);
  Result<> finish(const Outputs& outputs);

 private:
  Result<> open_videos(const Film& film, const Outputs& outputs, const Reel& reel,
                       const Monitor& monitor);
  Result<> join_shards(const Film& film, const Outputs& outputs, const Reel& reel,
                       const Split& split, const Monitor& monitor);

  Run drawn_;  ///< The frames that the videos and sums take.
  std::vector<VideoWriter> videos_;
  std::optional<std::string> sums_;
  std::optional<Stills> stills_;
};

}  // namespace baolero
