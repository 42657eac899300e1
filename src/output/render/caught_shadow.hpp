#pragma once

#include "frame_plan.hpp"

namespace baolero::gpu {

/// Adds the actors' shadows on an unseen floor at y = 0 to a picture that has alpha, as black that
/// is partly clear. It follows either back end, so the shadows are the same on both.
void catch_shadows(Image& picture, const FramePlan& plan);

}  // namespace baolero::gpu
