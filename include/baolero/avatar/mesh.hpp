#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "baolero/avatar/material.hpp"

namespace baolero {

/// The joints that move a vertex. The weights add up to 1.
struct Skin {
  std::array<std::uint16_t, 4> joints{};
  Vec4 weights{1, 0, 0, 0};
};

/// A vertex in model space, in the rest pose.
struct Vertex {
  Vec3 position{0};
  Vec3 normal = y_axis;
  Skin skin;
  std::array<Vec2, 2> uvs{};
  Vec4 colour{1};  ///< Linear. MToon ignores it.
};

/// Who sees a part, as in VRM's first-person annotations. `automatic` hides from the wearer
/// whatever moves with the head.
enum class Viewers : std::uint8_t { automatic, both, others, wearer };

/// The triangles of one material, anticlockwise from outside.
struct Primitive {
  Material material;
  std::vector<std::uint32_t> indices;
  /// Index lists into the same vertices, for each level of detail after the first.
  std::vector<std::vector<std::uint32_t>> coarser;
  Viewers viewers = Viewers::automatic;
};

struct MorphDelta {
  std::uint32_t vertex = 0;
  Vec3 position{0};
  Vec3 normal{0};
};

/// A morph target. It lists only the vertices that it moves, in order of index.
struct Morph {
  std::string name;
  std::vector<MorphDelta> deltas;
  float rest_weight = 0;
};

struct Mesh {
  std::vector<Vertex> vertices;
  std::vector<Primitive> primitives;
  std::vector<Morph> morphs;
};

/// Adds a joint's weight to a vertex. It replaces the weakest of the four, if it is stronger.
void add_influence(Skin& skin, std::uint16_t joint, float weight);

/// The index, from 0 to 3, of the largest weight.
std::size_t strongest(const Skin& skin);

/// Applies linear blend skinning to a point.
Vec3 skin_point(Vec3 position, const Skin& skin, std::span<const Mat4> matrices);

/// The box around the mesh at rest.
Bounds rest_bounds(const Mesh& mesh);

/// Whether any of its materials is marked as `scenery`.
bool has_scenery(const Mesh& mesh);

}  // namespace baolero
