#pragma once

#include "baolero/avatar/avatar.hpp"
#include "baolero/figure/drawing.hpp"
#include "baolero/stage/camera.hpp"

namespace baolero::gpu {

/// Paints an avatar's 2D figures, each facing the camera.
class Cutouts {
 public:
  /// The avatar must outlive it.
  static Result<Cutouts> create(const Avatar& avatar);

  /// `depths` is empty, or has two by two for each pixel, as `view_projection` gives them.
  void paint(Image& picture, const TakeFrame& frame, const Camera& camera,
             const Mat4& view_projection, std::span<const float> depths);

 private:
  const Avatar* avatar_ = nullptr;
  std::vector<CutoutPainter> painters_;
  std::vector<std::uint8_t> hidden_;
};

}  // namespace baolero::gpu
