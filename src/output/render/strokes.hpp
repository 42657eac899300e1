#pragma once

#include "baolero/rig/take.hpp"
#include "shader_data.hpp"

namespace baolero::gpu {

/// Some of a primitive's triangles, as its surface or its outline.
struct Stroke {
  int order;
  int primitive;
  Draw range;
  Variant variant;
};

/// In the order of drawing.
std::vector<Stroke> list_strokes(const Avatar& avatar, std::span<const DrawPart> parts);

/// A primitive's material under a frame's expressions and time.
MaterialData material_at(const Avatar& avatar, int primitive, const TakeFrame& frame);

}  // namespace baolero::gpu
