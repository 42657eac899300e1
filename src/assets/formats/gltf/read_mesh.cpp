#include <algorithm>

#include "baolero/avatar/simplify.hpp"
#include "baolero/core/filter.hpp"
#include "baolero/core/limits.hpp"
#include "baolero/formats/packed.hpp"
#include "gltf_reader.hpp"

namespace baolero::loading {
namespace {

constexpr std::size_t triangles_mode = 4;
constexpr std::size_t fan_mode = 6;

std::vector<std::uint16_t> read_binds(GltfReader& reader, const Field& skin, std::uint16_t rigid) {
  const auto nodes = skin["joints"].items();
  Values matrices{16};
  if (skin["inverseBindMatrices"].is_set()) {
    matrices = reader.file.accessor(skin["inverseBindMatrices"]);
    if (matrices.width != 16 || matrices.size() < nodes.size())
      skin.refuse("has too few bind matrices");
  }
  const auto first = static_cast<int>(reader.draft.binds.size());
  return tabulate(nodes.size(), [&](std::size_t i) {
    if (!nodes[i].is_set()) return rigid;  // A bone that was deleted.
    Bind bind{.joint = reader.joint(nodes[i]), .skin = first};
    if (i < matrices.size())
      for (int k = 0; k < 16; ++k) bind.to_joint[k / 4][k % 4] = matrices.numbers[16 * i + k];
    return reader.draft.add_bind(bind);
  });
}

/// Reads the primitives of one node's mesh, each with only the vertices that it uses.
class MeshReader {
 public:
  MeshReader(GltfReader& reader, int node, Viewers viewers)
      : reader_(reader),
        viewers_(viewers),
        node_(reader.root()["nodes"].at(node)),
        morphs_(reader.morphs[node]),
        mesh_(node_["mesh"].in(reader.root()["meshes"])),
        rigid_(reader.draft.add_bind({reader.joints[node]})) {
    if (node_["skin"].is_set())
      binds_ = read_binds(reader, node_["skin"].in(reader.root()["skins"]), rigid_);
  }

  void read() {
    for (const Field& primitive : mesh_["primitives"].items()) {
      reader_.file.spend(1000);
      const std::size_t mode = primitive["mode"].count(triangles_mode);
      if (mode < triangles_mode || mode > fan_mode)
        reader_.draft.warn("its points and lines are not drawn");
      else if (primitive["attributes"]["POSITION"])
        read_primitive(primitive, mode);
    }
  }

 private:
  /// Primitives often share accessors, so each is read once.
  const Values* values(const Field& index, std::size_t least) {
    if (!index.is_set()) return nullptr;
    const auto [place, fresh] = accessors_.try_emplace(index.count());
    if (fresh) place->second = reader_.file.accessor(index);
    if (place->second.size() < least) index.refuse("has fewer elements than there are vertices");
    return &place->second;
  }

  const Values* attribute(const Field& primitive, const std::string& name, std::size_t least) {
    const auto packed = unpacked_.find(name);
    if (packed != unpacked_.end() && packed->second.size() >= least) return &packed->second;
    return values(name == "indices" ? primitive[name] : primitive["attributes"][name], least);
  }

  std::vector<std::uint32_t> read_triangles(const Field& primitive, std::size_t mode,
                                            std::size_t count) {
    const Values* listed = attribute(primitive, "indices", 0);
    const std::size_t corners = listed ? listed->numbers.size() : count;
    const std::size_t triangles =
        mode == triangles_mode ? corners / 3 : std::max<std::size_t>(corners, 2) - 2;
    reader_.draft.expect(0, triangles, 0);
    return tabulate(3 * triangles, [&](std::size_t i) {
      const auto [triangle, corner] = std::pair(i / 3, i % 3);
      if (mode == fan_mode)
        i = corner == 0 ? 0 : triangle + corner;
      else if (mode != triangles_mode)
        i = triangle + (triangle % 2 == 0 ? corner : 2 - corner);
      const float index = listed ? listed->numbers[i] : static_cast<float>(i);
      if (index < 0 || index >= count)
        primitive["indices"].refuse("names a vertex that is not there");
      return static_cast<std::uint32_t>(index);
    });
  }

  void read_skin(const Field& primitive, std::span<const std::uint32_t> used,
                 std::span<Vertex> vertices) {
    for (const std::string set : {"0", "1"}) {
      const Values* joints =
          binds_.empty() ? nullptr : attribute(primitive, "JOINTS_" + set, used.back() + 1);
      const Values* weights = attribute(primitive, "WEIGHTS_" + set, used.back() + 1);
      for (std::size_t i = 0; joints && weights && i < 4 * used.size(); ++i) {
        const float joint = (*joints)[used[i / 4]][i % 4];
        const float weight = (*weights)[used[i / 4]][i % 4];
        if (weight <= 0) continue;
        if (joint < 0 || joint >= binds_.size())
          primitive.refuse("names a joint that its skin lacks");
        add_influence(vertices[i / 4].skin, binds_[static_cast<std::size_t>(joint)], weight);
      }
    }
  }

  std::map<std::uint32_t, MorphDelta> read_deltas(const Field& target,
                                                  std::span<const std::uint32_t> used,
                                                  std::uint32_t first) {
    std::map<std::uint32_t, MorphDelta> found;
    for (const auto& [name, part] :
         {std::pair("POSITION", &MorphDelta::position), {"NORMAL", &MorphDelta::normal}}) {
      const Field index = target[name];
      if (!index.is_set()) continue;
      const auto [moves, fresh] = moves_.try_emplace(index.count());
      if (fresh) moves->second = reader_.file.moves(index);
      reader_.file.spend(100 + 3 * moves->second.size());
      for (const auto& [vertex, by] : moves->second)
        for (const std::uint32_t& own : std::ranges::equal_range(used, vertex))
          found[first + (&own - used.data())].*part = by;
    }
    return found;
  }

  void read_targets(const Field& primitive, std::span<const std::uint32_t> used,
                    std::uint32_t first) {
    const auto targets = primitive["targets"].items();
    for (std::size_t target = 0; target < targets.size(); ++target) {
      if (target == morphs_.size()) {
        // Old exporters put the names on each primitive.
        const auto name_in = [&](const Field& extras) {
          return extras.is_object() ? extras["targetNames"].at(target).printed() : "";
        };
        const std::string name = name_in(mesh_["extras"]);
        morphs_.push_back(reader_.draft.add_morph(
            {.name = (name.empty() ? name_in(primitive["extras"]) : name).substr(0, 200),
             .rest_weight = node_["weights"].at(target).number_within(
                 mesh_["weights"].at(target).number(), -10, 10)}));
      }
      auto& deltas = reader_.draft.avatar.mesh.morphs[morphs_[target]].deltas;
      const std::size_t before = deltas.size();
      for (const auto& [vertex, delta] : read_deltas(targets[target], used, first))
        if (delta.position != Vec3(0) || glm::length(delta.normal) > 1e-3f)
          deltas.push_back({vertex, delta.position, delta.normal});
      reader_.draft.expect(0, 0, deltas.size() - before);
    }
  }

  Primitive& primitive_for(const Field& material) {
    auto& primitives = reader_.draft.avatar.mesh.primitives;
    const int index = material.is_set() ? material.index(reader_.root()["materials"].size()) : -1;
    for (auto [known, end] = reader_.primitives.equal_range(index); known != end; ++known)
      if (primitives[known->second].viewers == viewers_) return primitives[known->second];
    reader_.primitives.emplace(index, primitives.size());
    check_limit(reader_.primitives.size(), limits::max_avatar_materials, "materials");
    primitives.push_back({.material = read_material(reader_, index), .viewers = viewers_});
    return primitives.back();
  }

  /// The levels of detail of our packs, which name only vertices that the full triangles use.
  std::vector<std::vector<std::uint32_t>> read_levels(const Field& extras,
                                                      std::span<const std::uint32_t> used,
                                                      std::uint32_t first) {
    std::vector<std::vector<std::uint32_t>> levels;
    if (!extras.is_object()) return levels;
    const Field listed = extras["baolero"]["levels"];
    check_limit(listed.size(), max_coarser_levels, "levels of detail");
    for (const Field& index : listed.items()) {
      std::vector<std::uint32_t>& level = levels.emplace_back();
      if (!index) continue;
      for (const float vertex : reader_.file.accessor(index).numbers) {
        const auto place = std::ranges::lower_bound(used, vertex);
        if (place == used.end() || *place != vertex)
          index.refuse("names a vertex that is not there");
        level.push_back(first + (place - used.begin()));
      }
      if (level.size() % 3 != 0) index.refuse("is not a list of triangles");
    }
    return levels;
  }

  /// Whichever has fewer levels keeps its coarsest for the rest.
  void add_to(Primitive& whole, const Primitive& part) {
    while (whole.coarser.size() < part.coarser.size())
      whole.coarser.push_back(indices_at(whole, whole.coarser.size()));
    for (std::size_t level = 0; level <= whole.coarser.size(); ++level) {
      auto& indices = level == 0 ? whole.indices : whole.coarser[level - 1];
      reader_.file.spend(indices_at(part, level).size());
      std::ranges::copy(indices_at(part, level), std::back_inserter(indices));
    }
  }

  void read_primitive(const Field& primitive, std::size_t mode) {
    unpacked_.clear();
    if (primitive.extension("KHR_draco_mesh_compression"))
      unpacked_ = decode_draco(reader_.file, primitive);
    const Values* positions = attribute(primitive, "POSITION", 0);
    auto triangles = read_triangles(primitive, mode, positions ? positions->size() : 0);
    if (triangles.empty()) return;
    const Values* normals = attribute(primitive, "NORMAL", positions->size());
    // With no normals glTF wants flat faces, so no two may share a vertex.
    std::vector<std::uint32_t> used = triangles;
    std::ranges::sort(used);
    if (normals) used.erase(std::ranges::unique(used).begin(), used.end());
    std::vector<std::uint32_t> repeats(used.size());
    auto& all = reader_.draft.avatar.mesh.vertices;
    const auto first = static_cast<std::uint32_t>(all.size());
    Primitive part;
    for (const std::uint32_t index : triangles) {
      const std::uint32_t place = std::ranges::lower_bound(used, index) - used.begin();
      part.indices.push_back(first + place + (normals ? 0 : repeats[place]++));
    }
    if (normals) part.coarser = read_levels(primitive["extras"], used, first);
    add_to(primitive_for(primitive["material"]), part);

    reader_.draft.expect(used.size(), 0, 0);
    const Values* uv0 = attribute(primitive, "TEXCOORD_0", positions->size());
    const Values* uv1 = attribute(primitive, "TEXCOORD_1", positions->size());
    const Values* colours = attribute(primitive, "COLOR_0", positions->size());
    for (const std::uint32_t i : used) {
      const auto get = [&](const Values* from, float fallback) {
        return from ? (*from)[i] : Vec4(fallback);
      };
      all.push_back({.position = get(positions, 0),
                     .normal = get(normals, 0),
                     .skin = {.joints = {rigid_}, .weights = Vec4(0)},
                     .uvs = {get(uv0, 0), get(uv1, 0)},
                     .colour = glm::clamp(get(colours, 1), 0.f, 1.f)});
    }
    read_skin(primitive, used, std::span(all).subspan(first));
    read_targets(primitive, used, first);
  }

  GltfReader& reader_;
  Viewers viewers_;
  Field node_;
  std::vector<int>& morphs_;
  Field mesh_;
  std::uint16_t rigid_;  ///< The bind of a vertex that no skin moves.
  std::vector<std::uint16_t> binds_;
  std::map<std::size_t, Values> accessors_;
  std::map<std::size_t, SparseVectors> moves_;
  std::map<std::string, Values> unpacked_;
};

}  // namespace

void read_node_mesh(GltfReader& reader, int node, Viewers viewers) {
  if (reader.root()["nodes"].at(node)["mesh"].is_set()) MeshReader(reader, node, viewers).read();
}

void read_bare_skins(GltfReader& reader) {
  if (std::ranges::any_of(reader.draft.binds, [](const Bind& bind) { return bind.skin >= 0; }))
    return;
  for (const Field& skin : reader.root()["skins"].items()) read_binds(reader, skin, 0);
}

}  // namespace baolero::loading
