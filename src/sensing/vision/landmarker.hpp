#pragma once

#include "baolero/vision/tracker.hpp"
#include "network.hpp"
#include "region.hpp"

namespace baolero {

struct PersonEstimate {
  Landmarks marks;
  Region region;  ///< Where to look for them next.
  float score = 0;
};

/// MediaPipe's landmark model, without its segmentation branch.
class Landmarker {
 public:
  /// How many frames may be under way, each in its own slot.
  static constexpr int lanes = 2;

  static Result<Landmarker> load(const std::filesystem::path& folder, Quality quality);

  void start(int slot, const Image& picture, const Region& region);
  /// Nothing if the region holds no person.
  std::optional<PersonEstimate> finish(int slot);

  /// Looks from a rough region, then again from the region that this suggests. It leaves the lanes
  /// alone.
  std::optional<PersonEstimate> home_in(const Image& picture, const Region& region);

 private:
  explicit Landmarker(Network network) : network_(std::move(network)) {}

  Network network_;
  std::array<Region, lanes + 1> regions_;
};

}  // namespace baolero
