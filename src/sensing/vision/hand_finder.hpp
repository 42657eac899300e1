#pragma once

#include "baolero/vision/tracker.hpp"
#include "network.hpp"
#include "region.hpp"

namespace baolero {

/// MediaPipe's hand model, which starts from the pose's wrists and then follows each hand.
class HandFinder {
 public:
  static Result<HandFinder> load(const std::filesystem::path& folder, Quality quality);

  /// Frames come in order.
  std::array<std::optional<HandMarks>, 2> find(const Image& picture, const Landmarks& pose);

 private:
  explicit HandFinder(Network network) : network_(std::move(network)) {}

  void start(int side, const Image& picture, const Region& region);
  std::optional<HandMarks> finish(int side);

  Network network_;
  std::array<Region, 2> regions_;
  std::array<std::optional<HandMarks>, 2> last_;
  std::array<int, 2> misses_{};
};

}  // namespace baolero
