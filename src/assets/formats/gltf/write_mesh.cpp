#include <algorithm>

#include "baolero/core/filter.hpp"
#include "baolero/formats/packed.hpp"
#include "glb_builder.hpp"

namespace baolero {
namespace {

using Use = GlbBuilder::Use;

Json write_attributes(GlbBuilder& glb, const Avatar& avatar, const std::vector<Vertex>& vertices) {
  const auto each = [&](auto get) {
    return tabulate(vertices.size(), [&](std::size_t i) { return std::invoke(get, vertices[i]); });
  };
  // glTF wants a joint of no weight to be joint 0.
  const auto joints = each([](Vertex v) {
    for (int i = 0; i < 4; ++i)
      if (v.skin.weights[i] == 0) v.skin.joints[i] = 0;
    return v.skin.joints;
  });
  Json attributes{
      {"POSITION", glb.add(each(&Vertex::position), Use::vertices)},
      {"NORMAL", glb.add(each(&Vertex::normal), Use::vertices)},
      {"JOINTS_0", glb.add(joints)},
      {"WEIGHTS_0", glb.add(each([](const Vertex& v) { return v.skin.weights; }), Use::vertices)}};
  int uv_sets = 0;
  for (const Primitive& primitive : avatar.mesh.primitives)
    for (const TextureUse& use : primitive.material.textures.values)
      if (use.used()) uv_sets = std::max(uv_sets, use.uv_set + 1);
  for (int set = 0; set < uv_sets; ++set)
    attributes["TEXCOORD_" + std::to_string(set)] =
        glb.add(each([=](const Vertex& v) { return v.uvs[set]; }));
  if (std::ranges::any_of(vertices, [](const Vertex& v) { return v.colour != Vec4(1); }))
    attributes["COLOR_0"] = glb.add(each(&Vertex::colour), Use::vertices);
  return attributes;
}

/// Writes some primitives as one mesh, with only the vertices that they use.
Json write_mesh(GlbBuilder& glb, const Avatar& avatar, const std::vector<std::size_t>& parts,
                std::size_t first_material, bool with_morphs) {
  const Mesh& mesh = avatar.mesh;
  std::vector<int> places(mesh.vertices.size(), -1);
  for (const std::size_t part : parts)
    for (const std::uint32_t index : mesh.primitives[part].indices) places[index] = 0;
  std::vector<Vertex> vertices;
  for (std::size_t i = 0; i < places.size(); ++i) {
    if (places[i] < 0) continue;
    places[i] = static_cast<int>(vertices.size());
    vertices.push_back(mesh.vertices[i]);
  }

  Json written{{"name", with_morphs ? "Face" : "Body"}};
  Json shared{{"attributes", write_attributes(glb, avatar, vertices)}};
  for (const Morph& morph : with_morphs ? std::span(mesh.morphs) : std::span<const Morph>()) {
    std::vector<std::uint32_t> moved;
    std::vector<Vec3> positions;
    std::vector<Vec3> normals;
    for (const MorphDelta& delta : morph.deltas) {
      if (places[delta.vertex] < 0) continue;
      moved.push_back(places[delta.vertex]);
      positions.push_back(delta.position);
      normals.push_back(delta.normal);
    }
    shared["targets"].push_back({{"POSITION", glb.add_sparse(vertices.size(), moved, positions)},
                                 {"NORMAL", glb.add_sparse(vertices.size(), moved, normals)}});
    written["extras"]["targetNames"].push_back(morph.name);
    written["weights"].push_back(morph.rest_weight);
  }
  for (const std::size_t part : parts) {
    std::vector<std::uint32_t> indices = mesh.primitives[part].indices;
    for (std::uint32_t& index : indices) index = places[index];
    shared["indices"] = glb.add(indices);
    shared["material"] = first_material + part;
    written["primitives"].push_back(shared);
  }
  return written;
}

}  // namespace

void add_meshes(GlbBuilder& glb, const Avatar& avatar, std::size_t skin) {
  const Mesh& mesh = avatar.mesh;
  const std::size_t first_image = glb.document().value("images", Json()).size();
  const std::size_t first_material = glb.document().value("materials", Json()).size();
  add_images(glb, avatar.textures);
  for (const Primitive& primitive : mesh.primitives) {
    Material material = primitive.material;
    for (TextureUse& use : material.textures.values)
      if (use.used()) use.texture += static_cast<int>(first_image);
    add_material(glb, material);
  }

  const std::vector<bool> moves = find_morphing(mesh);
  // Other programs pay for every morph on every vertex of a mesh, so the still parts are kept
  // apart.
  std::vector<std::size_t> morphing;
  std::vector<std::size_t> still;
  for (std::size_t part = 0; part < mesh.primitives.size(); ++part)
    if (!mesh.primitives[part].indices.empty()) (moves[part] ? morphing : still).push_back(part);
  if (morphing.empty()) std::swap(morphing, still);
  add_mesh_node(glb, write_mesh(glb, avatar, morphing, first_material, true), skin);
  if (!still.empty())
    add_mesh_node(glb, write_mesh(glb, avatar, still, first_material, false), skin);
}

}  // namespace baolero
