#include <algorithm>
#include <format>

#include "baolero/core/filter.hpp"
#include "baolero/formats/gltf.hpp"
#include "baolero/formats/packed.hpp"
#include "gltf/glb_builder.hpp"
#include "radius_scale.hpp"
#include "vrm_names.hpp"

namespace baolero {
namespace {

constexpr std::string_view vrm_licence = "https://vrm.dev/licenses/1.0/";

/// VRM 1.0 has one licence, whose every term forbids unless it is set. Only what VRM 0.x allows in
/// so many words is set, and the first terms are quoted.
Json translate_meta(const Avatar& avatar) {
  const auto& [authors, licence, terms] = avatar.credits;
  Json meta{{"name", avatar.name},
            {"authors", authors.empty() ? std::vector<std::string>{"unknown"} : authors},
            {"licenseUrl", vrm_licence},
            {"extras", {{"translated", true}}}};
  if (licence.starts_with("http")) meta["otherLicenseUrl"] = licence;
  std::string quoted = std::format("The avatar's own terms apply. Licence: {}",
                                   licence.empty() ? "not stated" : licence);
  const std::map<std::string, Json> meanings{
      {"allowedUserName: Everyone", {{"avatarPermission", "everyone"}}},
      {"allowedUserName: ExplicitlyLicensedPerson",
       {{"avatarPermission", "onlySeparatelyLicensedPerson"}}},
      {"violentUssageName: Allow", {{"allowExcessivelyViolentUsage", true}}},
      {"sexualUssageName: Allow", {{"allowExcessivelySexualUsage", true}}},
      {"commercialUssageName: Allow", {{"commercialUsage", "personalProfit"}}}};
  for (const auto& [name, value] : terms) {
    const std::string term = std::format("{}: {}", name, value);
    quoted.append("\n").append(term);
    if (meanings.contains(term)) meta.update(meanings.at(term));
    if (name == "version" || name == "contactInformation") meta[name] = value;
  }
  meta["thirdPartyLicenses"] = quoted;
  return meta;
}

Json write_meta(const Avatar& avatar) {
  if (avatar.credits.licence != vrm_licence || avatar.credits.authors.empty())
    return translate_meta(avatar);
  Json meta{{"name", avatar.name},
            {"authors", avatar.credits.authors},
            {"licenseUrl", avatar.credits.licence}};
  // Terms are kept as text, but VRM's flags and lists are not text.
  for (const auto& [name, value] : avatar.credits.terms)
    meta[name] = (name.starts_with("allow") || name == "references") && Json::accept(value)
                     ? Json::parse(value)
                     : Json(value);
  return meta;
}

Json write_expression(const MeshLayout& layout, const Expression& expression) {
  Json written{{"isBinary", expression.binary}};
  for (std::size_t group = 0; group < face_group_count; ++group)
    written[names::override_groups[group]] =
        names::overrides[static_cast<int>(expression.overrides.values[group])];
  for (const MorphBind& bind : expression.morphs)
    for (const MeshLayout::Node& node : layout.nodes)
      if (const auto target = std::ranges::find(node.morphs, bind.morph);
          target != node.morphs.end())
        written["morphTargetBinds"].push_back({{"node", node.index},
                                               {"index", target - node.morphs.begin()},
                                               {"weight", bind.weight}});
  // Primitives that share a material have the same binds, which must count once.
  const auto is_first = [&](int part) {
    return std::ranges::find(layout.materials, layout.materials[part]) - layout.materials.begin() ==
           part;
  };
  for (const ColourBind& bind : expression.colours)
    if (is_first(bind.material))
      written["materialColorBinds"].push_back({{"material", layout.materials[bind.material]},
                                               {"type", names::tints[static_cast<int>(bind.tint)]},
                                               {"targetValue", to_array(bind.colour)}});
  for (const UvBind& bind : expression.uvs)
    if (is_first(bind.material))
      written["textureTransformBinds"].push_back({{"material", layout.materials[bind.material]},
                                                  {"offset", to_array(bind.offset)},
                                                  {"scale", to_array(bind.scale)}});
  return written;
}

Json write_look_at(const LookAt& look) {
  Json written{{"type", look.by_expression ? "expression" : "bone"},
               {"offsetFromHeadBone", to_array(look.offset)}};
  for (const auto& [name, map] : names::range_maps)
    written[std::string("rangeMap") + name] = {
        {"inputMaxValue", (look.*map).most_in / degree},
        {"outputScale", (look.*map).most_out / (look.by_expression ? 1 : degree)}};
  return written;
}

Json write_collider(GlbBuilder& glb, const Collider& collider, const Mat4& node) {
  const float radius = collider.radius_m / radius_scale(node);
  const char* kind = collider.tail == collider.offset ? "sphere" : "capsule";
  Json shape{{kind, {{"offset", to_array(collider.offset)}, {"radius", radius}}}};
  if (collider.tail != collider.offset) shape[kind]["tail"] = to_array(collider.tail);
  Json written{{"node", collider.joint}, {"shape", shape}};
  if (!collider.inside && collider.normal == Vec3(0)) return written;
  // A reader without the extension gets a sphere that touches nothing.
  written["shape"] = {{"sphere", {{"offset", to_array(-10000.f * y_axis)}, {"radius", 0}}}};
  shape[kind]["inside"] = true;
  if (collider.normal != Vec3(0))
    shape = {
        {"plane", {{"offset", to_array(collider.offset)}, {"normal", to_array(collider.normal)}}}};
  glb.extend(written, "VRMC_springBone_extended_collider") = {{"specVersion", "1.0"},
                                                              {"shape", shape}};
  return written;
}

Json write_springs(GlbBuilder& glb, const Avatar& avatar) {
  const SpringRig& rig = avatar.springs;
  const std::vector<Mat4> rest = rest_matrices(avatar.skeleton);
  Json written{{"specVersion", "1.0"}};
  for (const Collider& collider : rig.colliders)
    written["colliders"].push_back(write_collider(glb, collider, rest[collider.joint]));
  for (const SpringChain& chain : rig.chains) {
    Json spring{{"name", chain.name}};
    if (chain.centre != no_joint) spring["center"] = chain.centre;
    if (!chain.colliders.empty())
      spring["colliderGroups"] =
          Json::array({intern(written["colliderGroups"], {{"colliders", chain.colliders}})});
    for (const SpringJoint& joint : chain.joints)
      spring["joints"].push_back({{"node", joint.joint},
                                  {"hitRadius", joint.radius_m},
                                  {"stiffness", joint.stiffness},
                                  {"dragForce", joint.drag},
                                  {"gravityPower", glm::length(joint.gravity)},
                                  {"gravityDir", to_array(direction_or(joint.gravity, -y_axis))}});
    written["springs"].push_back(spring);
  }
  return written;
}

Json write_constraint(const Constraint& constraint) {
  const std::string kind = names::constraint_kinds[static_cast<int>(constraint.kind)];
  Json written{{"source", constraint.source}, {"weight", constraint.weight}};
  const std::string axis(1, "XYZ"[std::lround(glm::dot(glm::abs(constraint.axis), Vec3(0, 1, 2)))]);
  if (constraint.kind == Constraint::Kind::roll) written["rollAxis"] = axis;
  if (constraint.kind == Constraint::Kind::aim)
    written["aimAxis"] = (glm::dot(constraint.axis, Vec3(1)) < 0 ? "Negative" : "Positive") + axis;
  return {{"specVersion", "1.0"}, {"constraint", {{kind, written}}}};
}

}  // namespace

void add_vrm(GlbBuilder& glb, const Avatar& avatar, const MeshLayout& layout) {
  Json& document = glb.document();
  Json vrm{{"specVersion", "1.0"},
           {"meta", write_meta(avatar)},
           {"lookAt", write_look_at(avatar.look_at)}};
  for (const Bone bone : all_bones)
    if (avatar.skeleton.has(bone))
      vrm["humanoid"]["humanBones"][bone_name(bone)]["node"] = avatar.skeleton.humanoid[bone];
  for (const Expression& expression : avatar.expressions) {
    const bool preset = find_face(expression.name).value_or(Face::brow_up) <= Face::neutral;
    if (!expression.empty())
      vrm["expressions"][preset ? "preset" : "custom"][expression.name] =
          write_expression(layout, expression);
  }
  for (const MeshLayout::Node& node : layout.nodes)
    vrm["firstPerson"]["meshAnnotations"].push_back(
        {{"node", node.index}, {"type", names::viewers[static_cast<int>(node.viewers)]}});
  glb.extend(document, "VRMC_vrm") = vrm;
  if (!avatar.springs.chains.empty())
    glb.extend(document, "VRMC_springBone") = write_springs(glb, avatar);
  for (const Constraint& constraint : avatar.constraints)
    glb.extend(document["nodes"][constraint.joint], "VRMC_node_constraint") =
        write_constraint(constraint);
}

std::string encode_vrm(const Avatar& avatar) {
  const Mesh& mesh = avatar.mesh;
  // An annotation needs a mesh of its own, which only a pack's writer makes.
  if (std::ranges::count(mesh.primitives, Viewers::automatic, &Primitive::viewers) <
      std::ssize(mesh.primitives))
    return encode_packed(avatar, {});
  GlbBuilder glb;
  add_avatar(glb, avatar);
  const auto same = [](std::size_t i) { return static_cast<int>(i); };
  MeshLayout layout{.materials = tabulate(mesh.primitives.size(), same)};
  for (int node = mesh_node(avatar); node < std::ssize(glb.document()["nodes"]); ++node)
    layout.nodes.push_back({node});
  layout.nodes[0].morphs = tabulate(mesh.morphs.size(), same);
  add_vrm(glb, avatar, layout);
  return glb.encode();
}

}  // namespace baolero
