#pragma once

#include "baolero/vision/tracker.hpp"
#include "network.hpp"
#include "region.hpp"

namespace baolero {

/// MediaPipe's face mesh, which starts from the pose's eyes, and its iris model for each eye.
class FaceFinder {
 public:
  static Result<FaceFinder> load(const std::filesystem::path& folder, float least_px);

  /// Frames come in order. `memory` carries the face's region between those of one person.
  std::optional<FaceMarks> find(const Image& picture, const Landmarks& pose,
                                std::optional<Region>& memory);

 private:
  FaceFinder(Network mesh, Network iris, float least_px)
      : mesh_(std::move(mesh)), iris_(std::move(iris)), least_px_(least_px) {}

  /// Empty if the region holds no face.
  std::vector<Vec3> find_mesh(const Image& picture, const Region& region);
  void refine_eyes(const Image& picture, FaceMarks& face);

  Network mesh_;
  Network iris_;
  float least_px_;
};

}  // namespace baolero
