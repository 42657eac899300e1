#include <algorithm>
#include <ranges>

#include "baolero/core/limits.hpp"
#include "gltf_reader.hpp"
#include "vrm/vrm_names.hpp"

namespace baolero::loading {
namespace {

void check_extensions(const Field& root) {
  constexpr auto known = std::to_array<std::string_view>(
      {"KHR_draco_mesh_compression", "EXT_meshopt_compression", "KHR_meshopt_compression",
       "KHR_mesh_quantization", "KHR_texture_transform", "EXT_texture_webp", "EXT_texture_astc",
       "KHR_lights_punctual"});
  for (const Field& required : root["extensionsRequired"].items()) {
    const std::string name = required.text();
    if (!std::ranges::contains(known, name) && !name.starts_with("VRM") &&
        !name.starts_with("KHR_materials_"))
      throw BadFile("it needs the extension " + name, "Export it without that extension.");
  }
}

Transform read_transform(const Field& node) {
  if (const Field numbers = node["matrix"]) {
    Mat4 matrix(1);
    for (int i = 0; i < 16; ++i) matrix[i / 4][i % 4] = numbers.at(i).number(matrix[i / 4][i % 4]);
    return decompose(matrix);
  }
  const Vec4 turn = node["rotation"].vector(Vec4(0, 0, 0, 1));
  return {node["translation"].vector(Vec3(0)), Quat(turn.w, turn.x, turn.y, turn.z),
          node["scale"].vector(Vec3(1))};
}

/// Makes every node a joint, and returns those that the scene shows, parents first.
std::vector<int> read_nodes(GltfReader& reader) {
  const Field nodes = reader.root()["nodes"];
  check_limit(nodes.size(), limits::max_avatar_nodes, "nodes");
  const auto count = static_cast<int>(nodes.size());
  std::vector<int> parents(count, -1);
  for (int node = 0; node < count; ++node)
    for (const Field& child : nodes.at(node)["children"].items())
      if (std::exchange(parents[child.index(count)], node) >= 0)
        child.refuse("already has a parent");

  std::vector<bool> shown(count, reader.root()["scenes"].size() == 0);
  for (const Field& top :
       reader.root()["scenes"].at(reader.root()["scene"].count(0))["nodes"].items())
    shown[top.index(count)] = true;
  reader.joints.assign(count, no_joint);
  reader.morphs.resize(count);
  std::vector<int> waiting;
  for (int node = count - 1; node >= 0; --node)
    if (parents[node] < 0) waiting.push_back(node);
  std::vector<int> order;
  while (!waiting.empty()) {
    const int node = waiting.back();
    waiting.pop_back();
    const int parent = parents[node];
    reader.joints[node] = reader.draft.add_joint({nodes.at(node)["name"].text(),
                                                  parent < 0 ? 0 : reader.joints[parent],
                                                  read_transform(nodes.at(node))});
    if (parent >= 0 && shown[parent]) shown[node] = true;
    if (shown[node]) order.push_back(node);
    const auto children = nodes.at(node)["children"].items();
    for (const Field& child : std::views::reverse(children)) waiting.push_back(child.index(count));
  }
  if (const auto lost = std::ranges::find(reader.joints, no_joint); lost != reader.joints.end())
    nodes.at(lost - reader.joints.begin()).refuse("is in a cycle of nodes, or below one");
  return order;
}

void read_credits(Avatar& avatar, const Field& asset) {
  avatar.credits.licence = asset["copyright"].text();
  const Field extras = asset["extras"];
  if (!extras.is_object()) return;
  // As Sketchfab writes them.
  if (extras["author"]) avatar.credits.authors = {extras["author"].printed()};
  if (extras["license"]) avatar.credits.licence = extras["license"].printed();
  const Field ours = extras["avatar"];
  if (!ours.is_object()) return;
  avatar.name = ours["name"].text();
  for (const Field& author : ours["authors"].items())
    avatar.credits.authors.push_back(author.text());
  avatar.credits.licence = ours["licence"].text();
  keep_terms(avatar.credits, ours["terms"], {});
}

/// VRM 1.0 annotates nodes, and 0.x meshes. A broken annotation is no reason to refuse a file.
std::vector<Viewers> read_viewers(const Field& root) {
  const auto annotations = [&](const char* extension, const char* target, const char* flag) {
    std::map<std::size_t, Viewers> found;
    for (const Field& note : root.extension(extension)["firstPerson"]["meshAnnotations"].items())
      for (std::size_t i = 0; note[target].is_set() && i < names::viewers.size(); ++i)
        if (lower_case(note[flag].printed()) == lower_case(names::viewers[i]))
          found[note[target].count()] = static_cast<Viewers>(i);
    return found;
  };
  auto by_node = annotations("VRMC_vrm", "node", "type");
  auto by_mesh = annotations("VRM", "mesh", "firstPersonFlag");
  std::vector<Viewers> viewers;
  for (const bool old = by_node.empty(); const Field& node : root["nodes"].items())
    viewers.push_back(old && node["mesh"].is_set() ? by_mesh[node["mesh"].count()]
                                                   : by_node[viewers.size()]);
  return viewers;
}

}  // namespace

Draft read_gltf(std::string_view bytes, const std::filesystem::path& path, Wanted wanted) {
  GltfReader reader{{bytes, path}};
  reader.draft.wanted = wanted;
  const Field root = reader.root();
  check_extensions(root);
  const std::vector<int> shown = read_nodes(reader);
  const std::vector<Viewers> viewers = read_viewers(root);
  for (const int node : shown) read_node_mesh(reader, node, viewers[node]);
  reader.draft.format = "glTF 2.0";
  if (const Field vrm = root.extension("VRMC_vrm"))
    read_vrm1(reader, vrm);
  else if (const Field old = root.extension("VRM"))
    read_vrm0(reader, old);
  else if (const Field vrma = root.extension("VRMC_vrm_animation"))
    read_vrma(reader, vrma);
  else
    read_credits(reader.draft.avatar, root["asset"]);
  // Our packs of other formats keep their first terms beside a translation.
  if (const Field extras = root.extension("VRMC_vrm")["meta"]["extras"];
      extras.is_object() && extras["translated"].printed() == "true") {
    reader.draft.avatar.credits = {};
    read_credits(reader.draft.avatar, root["asset"]);
  }
  read_constraints(reader);
  read_springs(reader);
  read_body(reader);
  if (wanted == Wanted::motion) {
    read_bare_skins(reader);
    read_animations(reader);
  }
  return std::move(reader.draft);
}

void read_body(GltfReader& reader) {
  const Field extras = reader.root()["extras"];
  if (!extras.is_object() || !extras["baolero"]) return;
  const Field ours = extras["baolero"];
  check_version(ours["version"], 1);
  Avatar& avatar = reader.draft.avatar;
  avatar.four_legged = ours["fourLegged"].flag();
  for (const auto& [name, share] : ours["suppleness"].members())
    if (const auto bone = find_bone(name)) avatar.suppleness[*bone] = share.number_within(1, 0, 1);
  const Field soft = ours["softBody"];
  if (!soft) return;
  SoftBody body{.base_y_m = soft["baseY"].number(),
                .hull_centre = soft["hullCentre"].vector(Vec3(0)),
                .hull_radii = glm::max(soft["hullRadii"].vector(Vec3(1)), 1e-3f),
                .hand_radius_m = soft["handRadius"].number_within(0, 0, 1),
                .hand_offset_m = soft["handOffset"].number()};
  for (const Field& node : soft["flesh"].items()) body.flesh.push_back(reader.joint(node));
  avatar.soft_body = body;
}

}  // namespace baolero::loading
