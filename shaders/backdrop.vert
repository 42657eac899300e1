#version 450
// A grid over the picture. The backdrop's colours change slowly, so they are found at its corners:
// on a CPU, that is several times cheaper than finding them for each pixel.
#include "frame.glsl"

layout(location = 0) out vec3 plain;
layout(location = 1) out vec3 dotted;
layout(location = 2) out vec3 cell;  // Where on the floor's pattern, before the division by z.

const int columns = 12, rows = 20;
const ivec2 corners[6] = {{0, 0}, {1, 0}, {1, 1}, {0, 0}, {1, 1}, {0, 1}};

void main() {
  int quad = gl_VertexIndex / 6;
  vec2 corner = ivec2(quad % columns, quad / columns) + corners[gl_VertexIndex % 6];
  vec2 screen = corner / vec2(columns, rows) * 2 - 1;
  gl_Position = vec4(screen, 0, 1);

  vec3 ray = frame.ray_middle.xyz + screen.x * frame.ray_right.xyz + screen.y * frame.ray_down.xyz;
  vec2 from_middle = screen * frame.glow.xy;
  float glow = 1 / (1 + dot(from_middle, from_middle));
  vec3 wall = mix(frame.wall_colour.rgb, frame.glow_colour.rgb, glow * glow);
  // The floor fades into the wall as it nears the horizon.
  float nearness = smoothstep(0.03, 0.24, -ray.y) * (0.3 + 0.7 * glow);
  plain = to_srgb(mix(wall, frame.floor_colour.rgb, nearness));
  dotted = to_srgb(mix(wall, frame.dot_colour.rgb, nearness));

  vec2 place = (frame.eye.xz * ray.y - ray.xz * frame.eye.y) * frame.glow.z;
  cell = vec3(place.x + place.y, place.x - place.y, ray.y);
}
