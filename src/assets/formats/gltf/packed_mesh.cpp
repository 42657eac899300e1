#include "packed_mesh.hpp"

#include <algorithm>
#include <format>

namespace baolero {
namespace {

/// Primitives that make one glTF mesh. Other programs pay for each of a mesh's morphs on all its
/// vertices, and a mesh has one skin and one first-person annotation.
struct MeshGroup {
  bool morphing = false;
  Viewers viewers = Viewers::automatic;
  std::vector<std::uint16_t> joints;
  std::vector<std::size_t> parts;
};

std::vector<std::uint16_t> joined(const std::vector<std::uint16_t>& a,
                                  const std::vector<std::uint16_t>& b) {
  std::vector<std::uint16_t> both;
  std::ranges::set_union(a, b, std::back_inserter(both));
  return both;
}

std::vector<MeshGroup> group_primitives(const Mesh& mesh, std::size_t max_bones) {
  const std::vector<bool> morphing = find_morphing(mesh);
  std::vector<MeshGroup> groups;
  std::vector<std::uint16_t> all;
  for (std::size_t part = 0; part < mesh.primitives.size(); ++part) {
    const Primitive& primitive = mesh.primitives[part];
    if (primitive.indices.empty()) continue;
    const auto joints = joints_of(mesh, primitive.indices);
    auto group = std::ranges::find_if(groups, [&](const MeshGroup& other) {
      return other.morphing == morphing[part] && other.viewers == primitive.viewers &&
             (max_bones == 0 || joined(other.joints, joints).size() <= max_bones);
    });
    if (group == groups.end()) group = groups.insert(group, {morphing[part], primitive.viewers});
    group->joints = joined(group->joints, joints);
    group->parts.push_back(part);
    all = joined(all, joints);
  }
  if (max_bones == 0)
    for (MeshGroup& group : groups) group.joints = all;
  return groups;
}

/// The parts of a primitive that was split share one material, unless expressions tell them apart.
bool share_material(const Avatar& avatar, int a, int b) {
  const auto shown = [&](int part, std::size_t expression) {
    constexpr float full = 1;
    return express(avatar.mesh.primitives[part].material, part,
                   std::span(avatar.expressions).subspan(expression, 1), {&full, 1});
  };
  if (avatar.mesh.primitives[a].material != avatar.mesh.primitives[b].material) return false;
  for (std::size_t i = 0; i < avatar.expressions.size(); ++i)
    if (shown(a, i) != shown(b, i)) return false;
  return true;
}

/// Whole 255ths that add up to 1, the largest first.
Skin in_255ths(const Skin& skin) {
  std::array order{0, 1, 2, 3};
  std::ranges::stable_sort(order, std::greater(), [&](int i) { return skin.weights[i]; });
  Skin sorted;
  for (int i = 0; i < 4; ++i) {
    sorted.joints[i] = skin.joints[order[i]];
    sorted.weights[i] = std::round(255 * skin.weights[order[i]]);
  }
  sorted.weights[0] += 255 - glm::dot(sorted.weights, Vec4(1));
  return sorted;
}

/// One primitive with its own vertices, in the order of their first use.
class DrawWriter {
 public:
  DrawWriter(BufferStreams& streams, const Mesh& mesh, std::size_t part)
      : streams_(&streams),
        mesh_(&mesh),
        primitive_(&mesh.primitives[part]),
        places_(mesh.vertices.size(), -1) {
    for (const std::uint32_t index : primitive_->indices) {
      if (places_[index] >= 0) continue;
      places_[index] = static_cast<int>(used_.size());
      used_.push_back(index);
    }
  }

  bool is_moved_by(const Morph& morph) const {
    return std::ranges::any_of(morph.deltas,
                               [&](auto& delta) { return places_[delta.vertex] >= 0; });
  }

  Json write(const MeshGroup& group, const Packing& packing) const {
    Json written{{"attributes", write_surface(packing)},
                 {"indices", write_level(primitive_->indices)}};
    write_skin(written["attributes"], group.joints, packing.compress);
    for (const auto& level : primitive_->coarser)
      written["extras"]["baolero"]["levels"].push_back(write_level(level));
    return written;
  }

  Json write_targets(std::span<const int> morphs) const {
    Json targets;
    Json still;
    for (const auto& [name, part] :
         {std::pair("POSITION", &MorphDelta::position), {"NORMAL", &MorphDelta::normal}}) {
      std::vector<Json> accessors;
      for (const int morph : morphs) {
        std::vector<float> values(3 * used_.size());
        for (const MorphDelta& delta : mesh_->morphs[morph].deltas)
          if (const std::ptrdiff_t place = places_[delta.vertex]; place >= 0)
            std::copy_n(&(delta.*part).x, 3, values.begin() + 3 * place);
        const bool moves = std::ranges::count(values, 0.f) < std::ssize(values);
        if (!moves && still.is_null()) still = streams_->add_deltas("", values, true);
        accessors.push_back(moves ? Json(streams_->add_deltas(std::string("morph ") + name, values,
                                                              part == &MorphDelta::position))
                                  : still);
      }
      if (part == &MorphDelta::normal &&
          std::ranges::count(accessors, still) == std::ssize(accessors))
        break;
      for (std::size_t i = 0; i < accessors.size(); ++i) targets[i][name] = accessors[i];
    }
    return targets;
  }

 private:
  template <class Get>
  std::vector<float> gather(Get get) const {
    std::vector<float> values;
    for (const std::uint32_t index : used_) {
      const auto value = std::invoke(get, mesh_->vertices[index]);
      for (int i = 0; i < value.length(); ++i) values.push_back(value[i]);
    }
    return values;
  }

  Json write_level(std::span<const std::uint32_t> level) const {
    std::vector<std::uint32_t> indices;
    for (std::size_t i = 0; i < level.size(); i += 3) {
      const std::array corners{places_[level[i]], places_[level[i + 1]], places_[level[i + 2]]};
      if (std::ranges::min(corners) >= 0)
        indices.insert(indices.end(), corners.begin(), corners.end());
    }
    return indices.empty() ? Json() : Json(streams_->add_triangles(indices));
  }

  Json write_surface(const Packing& packing) const {
    constexpr auto use = BufferStreams::Use::vertices;
    Json attributes{
        {"POSITION", streams_->add_floats("positions", use, gather(&Vertex::position), 3, true)},
        {"NORMAL", streams_->add_normals(gather(&Vertex::normal), packing.normal_bits)}};
    int uv_sets = 0;
    for (const TextureUse& texture : primitive_->material.textures.values)
      if (texture.used()) uv_sets = std::max(uv_sets, texture.uv_set + 1);
    for (int set = 0; set < uv_sets; ++set)
      attributes[std::format("TEXCOORD_{}", set)] =
          streams_->add_floats("uvs", use, gather([=](const Vertex& v) { return v.uvs[set]; }), 2);
    const std::vector<float> colours = gather(&Vertex::colour);
    if (std::ranges::count(colours, 1.f) < std::ssize(colours))
      attributes["COLOR_0"] = streams_->add_floats("colours", use, colours, 4);
    return attributes;
  }

  void write_skin(Json& attributes, const std::vector<std::uint16_t>& palette,
                  bool compress) const {
    std::vector<std::uint16_t> joints;
    std::vector<float> weights;
    for (const std::uint32_t index : used_) {
      const Skin& own = mesh_->vertices[index].skin;
      const Skin skin = compress ? in_255ths(own) : own;
      for (int i = 0; i < 4; ++i) {
        const auto place = std::ranges::lower_bound(palette, skin.joints[i]) - palette.begin();
        joints.push_back(skin.weights[i] > 0 ? place : 0);
        weights.push_back(skin.weights[i]);
      }
    }
    attributes["JOINTS_0"] = streams_->add_fours("joints", joints, palette.size() > 256, false);
    attributes["WEIGHTS_0"] =
        compress ? streams_->add_fours("weights",
                                       std::vector<std::uint16_t>(weights.begin(), weights.end()),
                                       false, true)
                 : streams_->add_floats("weights", BufferStreams::Use::vertices, weights, 4);
  }

  BufferStreams* streams_;
  const Mesh* mesh_;
  const Primitive* primitive_;
  std::vector<int> places_;
  std::vector<std::uint32_t> used_;
};

std::size_t add_skin(GlbBuilder& glb, BufferStreams& streams, std::span<const Mat4> binds,
                     const std::vector<std::uint16_t>& joints) {
  Json& skins = glb.document()["skins"];
  for (std::size_t i = 0; i < skins.size(); ++i)
    if (skins[i]["joints"] == Json(joints)) return i;
  std::vector<float> numbers;
  for (const std::uint16_t joint : joints)
    for (int i = 0; i < 16; ++i) numbers.push_back(binds[joint][i / 4][i % 4]);
  skins.push_back({{"joints", joints},
                   {"inverseBindMatrices",
                    streams.add_floats("binds", BufferStreams::Use::data, numbers, 16)}});
  return skins.size() - 1;
}

std::vector<int> add_shared_materials(GlbBuilder& glb, const Avatar& avatar) {
  std::vector<int> materials;
  for (int part = 0; part < std::ssize(avatar.mesh.primitives); ++part) {
    int twin = 0;
    while (twin < part && !share_material(avatar, twin, part)) ++twin;
    materials.push_back(twin < part ? materials[twin]
                                    : add_material(glb, avatar.mesh.primitives[part].material));
  }
  return materials;
}

}  // namespace

std::vector<bool> find_morphing(const Mesh& mesh) {
  std::vector<bool> moves(mesh.vertices.size());
  for (const Morph& morph : mesh.morphs)
    for (const MorphDelta& delta : morph.deltas) moves[delta.vertex] = true;
  std::vector<bool> morphing;
  morphing.reserve(mesh.primitives.size());
  for (const Primitive& part : mesh.primitives)
    morphing.push_back(
        std::ranges::any_of(part.indices, [&](std::uint32_t i) { return moves[i]; }));
  return morphing;
}

std::vector<std::uint16_t> joints_of(const Mesh& mesh, std::span<const std::uint32_t> indices) {
  std::vector<std::uint16_t> joints;
  for (const std::uint32_t index : indices) {
    const Skin& skin = mesh.vertices[index].skin;
    for (int i = 0; i < 4; ++i)
      if (const auto place = std::ranges::lower_bound(joints, skin.joints[i]);
          skin.weights[i] > 0 && (place == joints.end() || *place != skin.joints[i]))
        joints.insert(place, skin.joints[i]);
  }
  return joints;
}

MeshLayout add_packed_meshes(GlbBuilder& glb, BufferStreams& streams, const Avatar& avatar,
                             const Packing& packing) {
  const Mesh& mesh = avatar.mesh;
  MeshLayout layout{.materials = add_shared_materials(glb, avatar)};
  const std::vector<Mat4> binds = inverse_binds(avatar.skeleton);
  for (const MeshGroup& group : group_primitives(mesh, packing.max_bones_per_draw)) {
    std::vector<DrawWriter> draws;
    draws.reserve(group.parts.size());
    for (const std::size_t part : group.parts) draws.emplace_back(streams, mesh, part);
    Json written{
        {"name", std::format("{}{}", group.morphing ? "Face" : "Body", layout.nodes.size())}};
    std::vector<int> morphs;
    for (int i = 0; i < std::ssize(mesh.morphs); ++i) {
      const Morph& morph = mesh.morphs[i];
      if (std::ranges::none_of(draws, [&](auto& draw) { return draw.is_moved_by(morph); }))
        continue;
      morphs.push_back(i);
      written["extras"]["targetNames"].push_back(morph.name);
      written["weights"].push_back(morph.rest_weight);
    }
    for (std::size_t i = 0; i < draws.size(); ++i) {
      Json primitive = draws[i].write(group, packing);
      primitive["material"] = layout.materials[group.parts[i]];
      if (!morphs.empty()) primitive["targets"] = draws[i].write_targets(morphs);
      written["primitives"].push_back(std::move(primitive));
    }
    const std::size_t skin = add_skin(glb, streams, binds, group.joints);
    layout.nodes.push_back({add_mesh_node(glb, std::move(written), skin), group.viewers, morphs});
  }
  return layout;
}

}  // namespace baolero
