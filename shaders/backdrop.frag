#version 450

layout(location = 0) in vec3 plain;
layout(location = 1) in vec3 dotted;
layout(location = 2) in vec3 cell;
layout(location = 0) out vec4 colour;

void main() {
  vec2 from_dot = fract(cell.xy / min(cell.z, -1e-3)) - 0.5;
  colour = vec4(mix(plain, dotted, clamp(5.5 - 100 * dot(from_dot, from_dot), 0, 1)), 1);
}
