#pragma once

#include "baolero/vision/tracker.hpp"
#include "network.hpp"
#include "region.hpp"

namespace baolero {

/// MediaPipe's hand model, which starts from the pose's wrists and then follows each hand.
class HandFinder {
 public:
  static Result<HandFinder> load(const std::filesystem::path& folder, Quality quality);

  /// What carries over between the frames of one person.
  struct Memory {
    std::array<std::optional<HandMarks>, 2> last;
    std::array<int, 2> misses{};
  };

  /// Frames come in order.
  std::array<std::optional<HandMarks>, 2> find(const Image& picture, const Landmarks& pose,
                                               Memory& memory);

 private:
  explicit HandFinder(Network network) : network_(std::move(network)) {}

  void start(int side, const Image& picture, const Region& region);
  std::optional<HandMarks> finish(int side);

  Network network_;
  std::array<Region, 2> regions_;
};

}  // namespace baolero
