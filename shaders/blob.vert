#version 450
// A square on the floor for each soft, round shadow under a crowd.
#include "frame.glsl"

layout(constant_id = 0) const bool in_set = false;

layout(location = 0) in vec3 centre;
layout(location = 1) in vec3 shape;  // x: its radius, y: its darkness
layout(location = 0) out vec2 place;
layout(location = 1) flat out vec3 tint;

const vec2 corners[6] = {{-1, -1}, {1, -1}, {1, 1}, {-1, -1}, {1, 1}, {-1, 1}};

void main() {
  place = corners[gl_VertexIndex];
  vec3 lift = vec3(0, in_set ? 0.012 : 0, 0);  // Over rugs and paths.
  gl_Position = frame.view_projection * vec4(centre + lift + vec3(place.x, 0, place.y) * shape.x, 1);
  tint = mix(vec3(1), to_srgb(frame.shadow_tint.rgb), shape.y);
}
