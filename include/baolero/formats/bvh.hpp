#pragma once

#include <string>

#include "baolero/avatar/avatar.hpp"
#include "baolero/rig/take.hpp"

namespace baolero {

/// A BVH file of the avatar's humanoid bones, under their VRM names, in centimetres, standing on
/// y = 0. Its rest is the T-pose. BVH has no place for squash or the face.
std::string encode_bvh(const Avatar& avatar, const TakeView& take);

/// Writes a BVH file incrementally, for a recording. The avatar must outlive it.
class BvhWriter {
 public:
  explicit BvhWriter(const Avatar& avatar);

  /// Returns the header. The frame count is padded to `digits`, so it can be rewritten in place.
  std::string head(std::size_t frames, double fps, int digits = 1) const;
  /// Returns the lines for a take's frames, to follow those already written.
  std::string lines(const TakeView& take);

 private:
  const Avatar* avatar_;
  std::string hierarchy_;
  std::vector<Bone> order_;
  PerBone<Vec3> angles_;
};

}  // namespace baolero
