#pragma once

#include <vector>

#include "network.hpp"
#include "region.hpp"

namespace baolero {

/// MediaPipe's person detector. It goes by faces, and misses those that are small in its view.
class Detector {
 public:
  static Result<Detector> load(const std::filesystem::path& folder);

  /// A region for each person seen in each view, so one person may come several times.
  std::vector<Region> find(const Image& picture, std::span<const Region> views);

 private:
  explicit Detector(Network network) : network_(std::move(network)) {}

  Network network_;
};

/// Overlapping squares of this side that cover a picture.
std::vector<Region> tile(Size picture, float side);

}  // namespace baolero
