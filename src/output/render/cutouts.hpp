#pragma once

#include "model.hpp"

namespace baolero::gpu {

/// Paints a scene's 2D figures, each facing the camera. `models` has the model of each instance.
/// `depths` is empty, or has two by two for each pixel, as `view_projection` gives them.
void paint_cutouts(Image& picture, const SceneFrame& scene, std::span<Model* const> models,
                   const Mat4& view_projection, std::span<const float> depths);

}  // namespace baolero::gpu
