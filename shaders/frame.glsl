// What every pass knows about the frame. src/output/render/shader_data.hpp mirrors it.
layout(set = 0, binding = 0, std140) uniform Frame {
  mat4 view_projection;
  // The ray through (x, y) of clip space is ray_middle + x * ray_right + y * ray_down.
  vec4 eye, ray_middle, ray_right, ray_down;
  vec4 to_light, light_colour;
  vec4 ambient, ambient_slope;  // From all round, and how that grows as a surface faces up.
  vec4 environment;
  vec4 wall_colour, glow_colour, floor_colour, dot_colour, shadow_tint;
  vec4 glow;         // xy: from clip space to radii of the pool of light, z: floor dots a metre
  vec4 shadow_area;  // xy: its corner on the floor, z: 1 / its side, w: 1 / the actor's height
  vec4 shadow_part;  // The corners of what is in use of it, from 0 to 1.
} frame;

// Both curves are fitted to a fifth of a level, as pow is slow on a CPU.
vec3 to_srgb(vec3 light) {
  light = clamp(light, 0, 1);
  vec3 root = sqrt(light);
  return mix(0.298915 * sqrt(root) + 0.834347 * root - 0.056677 * light - 0.077325, 12.92 * light,
             lessThan(light, vec3(0.0031308)));
}

vec3 to_linear(vec3 c) {
  return mix(0.001145 + c * (0.026442 + c * (0.569890 + c * (0.511524 - c * 0.109617))), c / 12.92,
             lessThan(c, vec3(0.04045)));
}
