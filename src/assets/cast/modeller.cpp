#include "modeller.hpp"

#include <algorithm>

#include "baolero/avatar/body_probe.hpp"

namespace baolero::cast {

Modeller::Modeller(const char* name, const Look& its_look, const std::map<Bone, Vec3>& joints)
    : look(&its_look), avatar{.name = name} {
  auto& rest = avatar.proportions.rest;
  for (const Bone bone : all_bones) {
    if (joints.contains(bone))
      rest[bone] = joints.at(bone);
    else if (joints.contains(mirror_bone(bone)))
      rest[bone] = for_side(Side::right, joints.at(mirror_bone(bone)));
    else
      rest[bone] = rest[parent_bone(bone)];
  }
  avatar.skeleton = make_skeleton(avatar.proportions);
}

SkinRule Modeller::rigid(Bone bone) const {
  return [skin = skin_along({{joint(bone), 0}}, 0)](Vec3) { return skin; };
}

void Modeller::add_patch(const Shape& shape, const std::string& colour, const SkinRule& skin) {
  Material material = look->material(colour);
  material.name += " patch";
  material.outline_width = 0;
  add_shape(avatar.mesh, shape, material, skin);
}

void Modeller::add_pair(const Shape& shape, const std::string& colour, const SkinRule& skin) {
  add(shape, colour, skin);
  add(mirror(shape), colour, [&](Vec3 position) {
    Skin mirrored = skin(for_side(Side::right, position));
    for (std::uint16_t& index : mirrored.joints)
      if (const auto bone = find_bone(avatar.skeleton.joints[index].name))
        index = joint(mirror_bone(*bone));
    return mirrored;
  });
}

int Modeller::add_joint(const std::string& name, int parent, Vec3 place) {
  return add_joint_at(avatar.skeleton, name, parent, Transform{place}.matrix());
}

int Modeller::add_collider(Bone bone, Vec3 from, Vec3 to, float radius_m) {
  const int bearer =
      joint(avatar.skeleton.has(bone) ? bone : present_parent(avatar.skeleton, bone));
  const Mat4 into = glm::inverse(rest_matrices(avatar.skeleton)[bearer]);
  avatar.springs.colliders.push_back(
      {bearer, transform_point(into, from), transform_point(into, to), radius_m});
  return static_cast<int>(avatar.springs.colliders.size()) - 1;
}

SkinRule Modeller::add_spring(const std::string& name, int parent, const std::vector<Vec3>& places,
                              SpringJoint settings, const std::vector<int>& colliders) {
  SpringChain chain{.name = name, .colliders = colliders};
  // Places along it are counted in its segments. Each joint has all the weight halfway to the next.
  std::vector<SkinStop> stops{{parent, -0.3f}};
  settings.joint = parent;
  for (std::size_t i = 0; i < places.size(); ++i) {
    settings.joint = add_joint(name + std::to_string(i), settings.joint, places[i]);
    chain.joints.push_back(settings);
    if (i + 1 < places.size()) stops.push_back({settings.joint, i + 0.5f});
  }
  avatar.springs.chains.push_back(std::move(chain));
  return [=](Vec3 position) {
    float weighted = 0;
    float total = 0;
    for (std::size_t i = 0; i + 1 < places.size(); ++i) {
      const Vec3 span = places[i + 1] - places[i];
      const float along = std::clamp(glm::dot(position - places[i], span) / glm::dot(span, span),
                                     i == 0 ? -1.f : 0.f, 1.f);
      const float nearness =
          std::pow(glm::distance(position, places[i] + span * along) + 0.01f, -8.f);
      weighted += nearness * (i + along);
      total += nearness;
    }
    return skin_along(stops, weighted / total);
  };
}

}  // namespace baolero::cast
