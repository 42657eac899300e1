#include <algorithm>
#include <glm/gtc/color_space.hpp>

#include "gltf/gltf_reader.hpp"
#include "radius_scale.hpp"
#include "vrm_names.hpp"

/// VRM 0.x faces -Z, and its own vectors are Unity's, with z the other way again.
namespace baolero::loading {
namespace {

constexpr Vec3 from_unity{1, 1, -1};

std::string expression_name(const Field& group) {
  static const std::map<std::string, Face> presets{{"neutral", Face::neutral},
                                                   {"a", Face::aa},
                                                   {"i", Face::ih},
                                                   {"u", Face::ou},
                                                   {"e", Face::ee},
                                                   {"o", Face::oh},
                                                   {"joy", Face::happy},
                                                   {"angry", Face::angry},
                                                   {"sorrow", Face::sad},
                                                   {"fun", Face::relaxed},
                                                   {"surprised", Face::surprised},
                                                   {"blink", Face::blink},
                                                   {"blink_l", Face::blink_left},
                                                   {"blink_r", Face::blink_right},
                                                   {"lookup", Face::look_up},
                                                   {"lookdown", Face::look_down},
                                                   {"lookleft", Face::look_left},
                                                   {"lookright", Face::look_right}};
  // VRoid writes "Surprised", which 0.x has no preset for, as a name only.
  for (const char* key : {"presetName", "name"})
    if (const auto found = presets.find(lower_case(group[key].text())); found != presets.end())
      return std::string(face_name(found->second));
  return group["name"].text();
}

void bind_material(const Mesh& mesh, Expression& expression, const Field& value) {
  static const std::map<std::string, Tint> tints{{"_Color", Tint::base},
                                                 {"_EmissionColor", Tint::emissive},
                                                 {"_ShadeColor", Tint::shade},
                                                 {"_RimColor", Tint::rim},
                                                 {"_OutlineColor", Tint::outline}};
  const std::string property = value["propertyName"].text();
  const std::string name = value["materialName"].text();
  const Vec4 target = value["targetValue"].vector(Vec4(1));
  const Vec3 stored = glm::max(Vec3(target), 0.f);
  // Unity keeps emission in linear light, and its other colours in sRGB.
  const Vec4 colour(property == "_EmissionColor" ? stored : glm::convertSRGBToLinear(stored),
                    target.a);
  for (int i = 0; i < std::ssize(mesh.primitives); ++i) {
    if (mesh.primitives[i].material.name != name) continue;
    if (tints.contains(property)) expression.colours.push_back({i, tints.at(property), colour});
    if (!property.starts_with("_MainTex_ST")) continue;
    UvBind bind{i, {target.z, 1 - target.w - target.y}, {target.x, target.y}};
    if (property != "_MainTex_ST") {  // _S and _T move one axis alone.
      const int kept = property.ends_with("_S") ? 1 : 0;
      bind.offset[kept] = mesh.primitives[i].material.textures[Slot::base].offset[kept];
      bind.scale[kept] = mesh.primitives[i].material.textures[Slot::base].scale[kept];
    }
    expression.uvs.push_back(bind);
  }
}

void read_expressions(GltfReader& reader, const Field& groups) {
  std::multimap<std::size_t, int> users;
  for (int node = 0; const Field& field : reader.root()["nodes"].items()) {
    if (field["mesh"].is_set()) users.emplace(field["mesh"].count(), node);
    ++node;
  }
  for (const Field& group : groups.items()) {
    Expression& expression = expression_named(reader.draft, expression_name(group));
    if (!expression.empty()) continue;
    expression.binary = group["isBinary"].flag();
    for (const Field& bind : group["binds"].items()) {
      if (!bind["mesh"].is_set()) continue;
      for (auto [user, end] = users.equal_range(bind["mesh"].count()); user != end; ++user)
        bind_morph(reader, expression, user->second, bind["index"],
                   bind["weight"].number(100) / 100);
    }
    for (const Field& value : group["materialValues"].items()) {
      reader.file.spend(100 * reader.primitives.size());
      bind_material(reader.draft.avatar.mesh, expression, value);
    }
  }
}

LookAt read_old_look_at(const Field& person) {
  LookAt look{.by_expression = person["lookAtTypeName"].text() == "BlendShape"};
  look.offset = person["firstPersonBoneOffset"].vector(look.offset) * from_unity;
  for (const auto& [name, map] : names::range_maps) {
    const Field curve = person[std::string("lookAt") + name];
    look.*map = {curve["xRange"].number(90) * degree, look.by_expression
                                                          ? curve["yRange"].number_within(1, 0, 1)
                                                          : curve["yRange"].number(10) * degree};
  }
  return look;
}

/// Every joint under `top` swings towards its first child, and a leaf towards a tail that is added.
void add_chains(Draft& draft, int top, const SpringChain& pattern, SpringJoint settings,
                std::vector<std::vector<int>>& children, std::span<const Mat4> rest) {
  constexpr float tail_m = 0.07f;
  for (std::vector waiting{top}; !waiting.empty();) {
    SpringChain chain = pattern;
    settings.joint = waiting.back();
    waiting.pop_back();
    if (std::ranges::contains(children[settings.joint], no_joint)) continue;  // Already in a chain.
    for (;;) {
      chain.joints.push_back(settings);
      const std::vector<int> below = std::exchange(children[settings.joint], {no_joint});
      if (below.empty() || below[0] == no_joint) break;
      waiting.insert(waiting.end(), below.begin() + 1, below.end());
      settings.joint = below[0];
    }
    const Joint leaf = draft.avatar.skeleton.joints[settings.joint];
    const Vec3 onward = direction_or(rest[settings.joint][3] - rest[leaf.parent][3], -y_axis);
    const Vec3 tail = glm::inverse(Mat3(rest[settings.joint])) * onward * tail_m *
                      radius_scale(rest[settings.joint]);
    // UniVRM scales a joint's radius with its node in VRM 0.x, though not in 1.0.
    for (SpringJoint& link : chain.joints) link.radius_m *= radius_scale(rest[link.joint]);
    settings.joint = draft.add_joint({leaf.name + "_end", settings.joint, {tail}});
    chain.joints.push_back(settings);
    draft.avatar.springs.chains.push_back(std::move(chain));
  }
}

void read_old_springs(GltfReader& reader, const Field& source) {
  Avatar& avatar = reader.draft.avatar;
  std::vector<std::vector<int>> groups;
  for (const Field& group : source["colliderGroups"].items()) {
    groups.emplace_back();
    for (const Field& sphere : group["colliders"].items()) {
      if (!group["node"].is_set()) break;
      groups.back().push_back(
          add_collider(reader.draft, {.joint = reader.joint(group["node"]),
                                      .offset = sphere["offset"].vector(Vec3(0)) * from_unity,
                                      .radius_m = sphere["radius"].number()}));
    }
  }
  const std::vector<Mat4> rest = rest_matrices(avatar.skeleton);
  std::vector<std::vector<int>> children(rest.size());
  for (int joint = 1; joint < std::ssize(rest); ++joint)
    children[avatar.skeleton.joints[joint].parent].push_back(joint);
  for (const Field& group : source["boneGroups"].items()) {
    const SpringChain pattern = begin_chain(reader, group, groups);
    SpringJoint settings = read_spring_settings(group, "stiffiness");
    settings.gravity.x *= -1;
    for (const Field& node : group["bones"].items())
      if (node.is_set())
        add_chains(reader.draft, reader.joint(node), pattern, settings, children, rest);
  }
}

}  // namespace

void read_vrm0(GltfReader& reader, const Field& vrm) {
  Avatar& avatar = reader.draft.avatar;
  reader.draft.format = "VRM 0.x";
  reader.draft.is_vrm = true;
  avatar.skeleton.joints[0].rest.rotation = Quat(0, 0, 1, 0);
  const Field meta = vrm["meta"];
  avatar.name = meta["title"].printed();
  if (!meta["author"].printed().empty()) avatar.credits.authors = {meta["author"].printed()};
  avatar.credits.licence = meta["licenseName"].printed();
  if (avatar.credits.licence == "Other" && !meta["otherLicenseUrl"].printed().empty())
    avatar.credits.licence = meta["otherLicenseUrl"].printed();
  keep_terms(avatar.credits, meta, {"title", "author", "licenseName", "texture"});
  for (const Field& bone : vrm["humanoid"]["humanBones"].items())
    map_vrm_bone(reader, bone["bone"].text(), bone["node"], true);
  drop_unlit_vertex_colours(reader, vrm);
  read_expressions(reader, vrm["blendShapeMaster"]["blendShapeGroups"]);
  avatar.look_at = read_old_look_at(vrm["firstPerson"]);
  read_old_springs(reader, vrm["secondaryAnimation"]);
}

}  // namespace baolero::loading
