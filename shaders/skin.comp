#version 450
// Morphs and skins every vertex of an instance once, for all the passes that draw it.
#include "skin.glsl"

layout(local_size_x = 64) in;

struct PosedVertex {
  vec4 position;
  vec4 normal;
};

layout(set = 0, binding = 2, std430) writeonly buffer Posed { PosedVertex posed[]; };
layout(push_constant) uniform Which { uint instance; };

void main() {
  uint index = gl_GlobalInvocationID.x;
  if (index >= rest.length()) return;
  vec3 position = rest[index].position, normal = rest[index].normal;
  morph(index, instances[instance].first_weight, position, normal);
  skin(index, instances[instance].first_joint, position, normal);
  posed[instances[instance].first_posed + index] = PosedVertex(vec4(position, 1), vec4(normal, 0));
}
