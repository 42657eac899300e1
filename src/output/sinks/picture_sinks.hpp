#pragma once

#include "baolero/sinks/delivery.hpp"
#include "baolero/sinks/outputs.hpp"
#include "baolero/sinks/sink_table.hpp"
#include "baolero/sinks/stills.hpp"

namespace baolero {

/// The outputs that a film's pictures go into, for its step of any sharding.
class PictureSinks {
 public:
  /// For a join, this already copies the shards.
  static Result<PictureSinks> open(const Film& film, const Delivery& delivery,
                                   const Outputs& outputs, const Monitor& monitor);

  bool wants(std::size_t frame) const;
  /// Whether it is of a film of which every frame is drawn, here or in shards.
  bool takes_runs() const { return takes_runs_; }
  Result<> add(std::size_t frame, const Image& picture);
  Result<> finish(const Outputs& outputs);

 private:
  bool takes_runs_ = false;
  Run drawn_;  ///< The frames that the videos and sums take.
  Soundtrack sound_;
  std::vector<VideoWriter> videos_;
  std::optional<std::string> sums_;
  std::optional<Stills> stills_;
};

}  // namespace baolero
