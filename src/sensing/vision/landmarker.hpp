#pragma once

#include "baolero/vision/tracker.hpp"
#include "mask.hpp"
#include "network.hpp"

namespace baolero {

/// MediaPipe's landmark model, without its segmentation branch.
class Landmarker {
 public:
  /// How many readings run at once. `read` and `home_in` use slot 0, and leave the others alone.
  static constexpr int lanes = 2;

  static Result<Landmarker> load(const std::filesystem::path& folder, Quality quality);

  void start(int slot, const Image& picture, const Region& region, const Mask& mask);
  /// Nothing if the region holds no person.
  std::optional<PersonEstimate> finish(int slot);

  std::optional<PersonEstimate> read(const Image& picture, const Region& region, const Mask& mask);
  /// Looks from a rough region, then again from the region that this suggests.
  std::optional<PersonEstimate> home_in(const Image& picture, const Region& region,
                                        const Mask& mask);

 private:
  explicit Landmarker(Network network) : network_(std::move(network)) {}

  struct Crop {
    Region region;
    Size picture;
  };

  Network network_;
  std::vector<Crop> crops_;  ///< For each slot.
};

}  // namespace baolero
