#pragma once

#include "clay.hpp"
#include "look.hpp"

namespace baolero::cast {

/// A character under construction.
struct Modeller {
  /// `joints` has the place of each bone on the midline or the left; the right is its mirror.
  Modeller(const char* name, const Look& its_look, const std::map<Bone, Vec3>& joints);
  /// To add to any avatar's rig.
  Modeller(Avatar rig, const Look& its_look) : look(&its_look), avatar(std::move(rig)) {}

  int joint(Bone bone) const { return avatar.skeleton.humanoid[bone]; }
  Vec3 at(Bone bone) const { return avatar.proportions.rest[bone]; }
  SkinRule rigid(Bone bone) const;

  void add(const Shape& shape, const std::string& colour, const SkinRule& skin) {
    add_shape(avatar.mesh, shape, look->material(colour), skin);
  }
  /// A patch that lies on another surface, with no outline.
  void add_patch(const Shape& shape, const std::string& colour, const SkinRule& skin);
  /// A shape on the left, skinned to the left bones, and its mirror.
  void add_pair(const Shape& shape, const std::string& colour, const SkinRule& skin);

  int add_joint(const std::string& name, int parent, Vec3 place);
  /// Returns its index.
  int add_collider(Bone bone, Vec3 from, Vec3 to, float radius_m);
  /// Hangs a spring through some places, and returns the skin of what swings with it.
  SkinRule add_spring(const std::string& name, int parent, const std::vector<Vec3>& places,
                      SpringJoint settings, const std::vector<int>& colliders = {});

  const Look* look;
  Avatar avatar;
};

}  // namespace baolero::cast
