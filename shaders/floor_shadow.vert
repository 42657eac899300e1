#version 450
// A square on the floor under the actor, which multiplies the backdrop or the set by the shadow.
#include "frame.glsl"

layout(constant_id = 0) const bool in_set = false;
layout(location = 0) out vec2 place;
layout(location = 1) flat out vec3 tint;

const vec2 corners[6] = {{0, 0}, {1, 0}, {1, 1}, {0, 0}, {1, 1}, {0, 1}};

void main() {
  place = mix(frame.shadow_part.xy, frame.shadow_part.zw, corners[gl_VertexIndex]);
  vec2 on_floor = frame.shadow_area.xy + place / frame.shadow_area.z;
  // In a set it lies over rugs and paths.
  gl_Position = frame.view_projection * vec4(on_floor.x, in_set ? 0.012 : 0, on_floor.y, 1);
  tint = to_srgb(frame.shadow_tint.rgb);
}
