
#include "baolero/core/limits.hpp"
#include "gltf/gltf_reader.hpp"

namespace baolero::loading {
namespace {

Collider read_collider(const GltfReader& reader, const Field& source) {
  const Field extended = source.extension("VRMC_springBone_extended_collider")["shape"];
  const Field shapes = extended ? extended : source["shape"];
  for (const std::string_view kind : {"sphere", "capsule", "plane"}) {
    const Field shape = shapes[kind];
    if (!shape) continue;
    Collider collider{.joint = reader.joint(source["node"]),
                      .offset = shape["offset"].vector(Vec3(0)),
                      .radius_m = shape["radius"].number(),
                      .inside = shape["inside"].flag()};
    if (kind == "capsule") collider.tail = shape["tail"].vector(Vec3(0));
    if (kind == "plane") collider.normal = direction_or(shape["normal"].vector(z_axis), z_axis);
    return collider;
  }
  source.refuse("has no shape");
}

}  // namespace

int add_collider(Draft& draft, const Collider& collider) {
  auto& colliders = draft.avatar.springs.colliders;
  colliders.push_back(collider);
  check_limit(colliders.size(), limits::max_avatar_colliders, "colliders");
  return static_cast<int>(colliders.size()) - 1;
}

SpringJoint read_spring_settings(const Field& source, const char* stiffness_name) {
  constexpr float most = 1000;
  return {.radius_m = source["hitRadius"].number_within(0, 0, most),
          .stiffness = source[stiffness_name].number_within(1, 0, most),
          .drag = source["dragForce"].number_within(0.5f, 0, 1),
          .gravity = direction_or(source["gravityDir"].vector(-y_axis), Vec3(0)) *
                     source["gravityPower"].number_within(0, -most, most)};
}

SpringChain begin_chain(GltfReader& reader, const Field& source,
                        const std::vector<std::vector<int>>& groups) {
  SpringChain chain{
      .name = source["name"].text(source["comment"].text()).substr(0, 100),
      .centre = source["center"].is_set() ? reader.joint(source["center"]) : no_joint};
  for (const Field& index : source["colliderGroups"].items()) {
    if (!reader.finds(index, groups.size())) continue;
    const std::vector<int>& group = groups[index.index(groups.size())];
    reader.file.spend(100 * group.size());
    chain.colliders.insert(chain.colliders.end(), group.begin(), group.end());
    check_limit(chain.colliders.size(), limits::max_avatar_colliders, "colliders");
  }
  return chain;
}

void read_springs(GltfReader& reader) {
  const Field source = reader.root().extension("VRMC_springBone");
  std::vector<int> colliders;
  for (const Field& collider : source["colliders"].items())
    colliders.push_back(reader.finds(collider["node"], reader.joints.size())
                            ? add_collider(reader.draft, read_collider(reader, collider))
                            : -1);
  std::vector<std::vector<int>> groups;
  for (const Field& group : source["colliderGroups"].items()) {
    groups.emplace_back();
    for (const Field& index : group["colliders"].items())
      if (reader.finds(index, colliders.size()) && colliders[index.count()] >= 0)
        groups.back().push_back(colliders[index.count()]);
  }
  for (const Field& spring : source["springs"].items()) {
    SpringChain chain = begin_chain(reader, spring, groups);
    for (const Field& joint : spring["joints"].items()) {
      if (!reader.finds(joint["node"], reader.joints.size())) continue;
      SpringJoint settings = read_spring_settings(joint, "stiffness");
      settings.joint = reader.joint(joint["node"]);
      if (!chain.joints.empty() &&
          !is_below(reader.draft.avatar.skeleton, settings.joint, chain.joints.back().joint)) {
        reader.draft.warn(joint.path() +
                          " is not below the joint before it, so the spring ends there");
        break;
      }
      chain.joints.push_back(settings);
    }
    reader.draft.avatar.springs.chains.push_back(std::move(chain));
  }
  std::size_t tests = 0;
  for (const SpringChain& chain : reader.draft.avatar.springs.chains)
    tests += chain.joints.size() * chain.colliders.size();
  check_limit(tests, limits::max_avatar_collisions, "pairs of a spring joint and a collider");
}

}  // namespace baolero::loading
