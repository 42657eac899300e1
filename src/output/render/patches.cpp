#include "patches.hpp"

#include <algorithm>

namespace baolero::gpu {
namespace {

/// Whether a triangle faces the same way as a vertex, just behind it.
bool backs(const std::array<Vec3, 3>& corners, const Vertex& vertex, float depth_m) {
  const Vec3 normal = glm::cross(corners[1] - corners[0], corners[2] - corners[0]);
  const float facing = glm::dot(normal, vertex.normal);
  const float behind = glm::dot(normal, vertex.position - corners[0]);
  if (behind <= 0 || behind >= depth_m * facing) return false;
  const Vec3 hit = vertex.position - vertex.normal * (behind / facing);
  return std::ranges::all_of(std::array{0, 1, 2}, [&](int i) {
    return glm::dot(glm::cross(corners[(i + 1) % 3] - corners[i], hit - corners[i]), normal) >= 0;
  });
}

}  // namespace

bool is_patch(const Mesh& mesh, std::size_t primitive, float depth_m) {
  constexpr std::size_t samples = 12;
  const std::vector<std::uint32_t>& own = mesh.primitives[primitive].indices;
  if (own.empty()) return false;
  std::vector<Vertex> unbacked;
  Bounds around;
  for (std::size_t i = 0; i < samples; ++i) {
    const Vec3 point =
        unbacked.emplace_back(mesh.vertices[own[(2 * i + 1) * own.size() / (2 * samples)]])
            .position;
    around.add(point - depth_m);
    around.add(point + depth_m);
  }
  for (const Primitive& other : mesh.primitives)
    for (std::size_t i = 0; &other.indices != &own && i + 2 < other.indices.size(); i += 3) {
      std::array<Vec3, 3> corners{};
      Bounds box;
      for (int k = 0; k < 3; ++k)
        box.add(corners[k] = mesh.vertices[other.indices[i + k]].position);
      if (glm::any(glm::lessThan(box.high, around.low)) ||
          glm::any(glm::lessThan(around.high, box.low)))
        continue;
      std::erase_if(unbacked,
                    [&](const Vertex& vertex) { return backs(corners, vertex, depth_m); });
    }
  return 2 * unbacked.size() <= samples;
}

}  // namespace baolero::gpu
