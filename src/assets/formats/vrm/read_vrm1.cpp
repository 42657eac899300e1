#include <algorithm>

#include "baolero/core/limits.hpp"
#include "gltf/gltf_reader.hpp"
#include "vrm_names.hpp"

namespace baolero::loading {
namespace {

void read_expression(GltfReader& reader, Expression& expression, const Field& source) {
  expression.binary = source["isBinary"].flag();
  for (std::size_t group = 0; group < face_group_count; ++group)
    expression.overrides.values[group] =
        names::find<Override>(names::overrides, source[names::override_groups[group]].text());
  for (const Field& bind : source["morphTargetBinds"].items())
    if (reader.finds(bind["node"], reader.joints.size()))
      bind_morph(reader, expression, bind["node"].index(reader.joints.size()), bind["index"],
                 bind["weight"].number(1));
  const auto primitives = [&](const Field& bind) {
    const std::size_t count = reader.root()["materials"].size();
    if (!reader.finds(bind["material"], count))
      return std::pair(reader.primitives.end(), reader.primitives.end());
    return reader.primitives.equal_range(bind["material"].index(count));
  };
  for (const Field& bind : source["materialColorBinds"].items())
    for (auto [used, end] = primitives(bind); used != end; ++used)
      expression.colours.push_back({used->second,
                                    names::find<Tint>(names::tints, bind["type"].text()),
                                    bind["targetValue"].vector(Vec4(1))});
  for (const Field& bind : source["textureTransformBinds"].items())
    for (auto [used, end] = primitives(bind); used != end; ++used)
      expression.uvs.push_back(
          {used->second, bind["offset"].vector(Vec2(0)), bind["scale"].vector(Vec2(1))});
}

LookAt read_look_at(const Field& source) {
  LookAt look{.by_expression = source["type"].text() == "expression"};
  look.offset = source["offsetFromHeadBone"].vector(look.offset);
  for (const auto& [name, map] : names::range_maps) {
    const Field range = source[std::string("rangeMap") + name];
    look.*map = {range["inputMaxValue"].number(90) * degree,
                 look.by_expression ? range["outputScale"].number(1)
                                    : range["outputScale"].number(10) * degree};
  }
  return look;
}

/// From a name such as "X" or "NegativeZ".
Vec3 read_axis(const Field& field) {
  const std::string name = field.text();
  if (name.empty() || name.back() < 'X' || name.back() > 'Z') field.refuse("is not an axis");
  return Mat3(name.starts_with("Negative") ? -1 : 1)[name.back() - 'X'];
}

}  // namespace

void map_vrm_bone(GltfReader& reader, std::string name, const Field& node, bool old_thumbs) {
  if (old_thumbs && name.contains("Thumb") && !name.ends_with("Distal"))
    name = name.substr(0, name.find("Thumb")) +
           (name.ends_with("Proximal") ? "ThumbMetacarpal" : "ThumbProximal");
  if (const auto bone = find_bone(name); bone && node.is_set())
    reader.draft.avatar.skeleton.humanoid[*bone] = reader.joint(node);
}

void keep_terms(Credits& credits, const Field& meta,
                std::initializer_list<std::string_view> except) {
  for (const auto& [name, value] : meta.members())
    if (!std::ranges::contains(except, name) && !value.printed().empty())
      credits.terms.emplace_back(name, value.printed());
}

Expression& expression_named(Draft& draft, const std::string& name) {
  auto& expressions = draft.avatar.expressions;
  const auto found = std::ranges::find(expressions, name, &Expression::name);
  if (found != expressions.end()) return *found;
  check_limit(expressions.size() + 1, limits::max_avatar_expressions, "expressions");
  return expressions.emplace_back(name);
}

void bind_morph(GltfReader& reader, Expression& expression, int node, const Field& target,
                float weight) {
  reader.file.spend(100);
  if (!target.is_set() || target.count() >= reader.morphs[node].size()) {
    reader.draft.warn("the expression " + expression.name + " names a morph that is not there");
    return;
  }
  const int morph = reader.morphs[node][target.count()];
  expression.morphs.push_back({morph, std::clamp(weight, 0.f, 1.f)});
  reader.draft.avatar.mesh.morphs[morph].rest_weight = 0;
}

void read_constraints(GltfReader& reader) {
  Avatar& avatar = reader.draft.avatar;
  for (std::size_t node = 0; node < reader.joints.size(); ++node) {
    const Field kinds =
        reader.root()["nodes"].at(node).extension("VRMC_node_constraint")["constraint"];
    for (const std::string_view kind : names::constraint_kinds) {
      const Field source = kinds[kind];
      if (!source || !reader.finds(source["source"], reader.joints.size())) continue;
      avatar.constraints.push_back(
          {names::find<Constraint::Kind>(names::constraint_kinds, kind), reader.joints[node],
           reader.joint(source["source"]),
           kind == "rotation" ? x_axis : read_axis(source[std::string(kind) + "Axis"]),
           source["weight"].number_within(1, 0, 1)});
      break;
    }
  }
  check_limit(avatar.constraints.size(), limits::max_avatar_constraints, "constraints");
  if (!sort_constraints(avatar.skeleton, avatar.constraints))
    throw BadFile("its node constraints depend on each other in a cycle");
}

void read_vrm1(GltfReader& reader, const Field& vrm) {
  Avatar& avatar = reader.draft.avatar;
  reader.draft.format = "VRM 1.0";
  reader.draft.is_vrm = true;
  const Field meta = vrm["meta"];
  avatar.name = meta["name"].printed();
  for (const Field& author : meta["authors"].items())
    avatar.credits.authors.push_back(author.printed());
  avatar.credits.licence = meta["licenseUrl"].printed();
  keep_terms(avatar.credits, meta, {"name", "authors", "licenseUrl", "thumbnailImage", "extras"});
  const Field bones = vrm["humanoid"]["humanBones"];
  // Files from before the final specification keep the old names of the thumb.
  for (const auto& [name, bone] : bones.members())
    map_vrm_bone(reader, name, bone["node"], static_cast<bool>(bones["leftThumbIntermediate"]));
  for (const char* kind : {"preset", "custom"})
    for (const auto& [name, source] : vrm["expressions"][kind].members())
      read_expression(reader, expression_named(reader.draft, name), source);
  avatar.look_at = read_look_at(vrm["lookAt"]);
}

}  // namespace baolero::loading
