#pragma once

#include <functional>
#include <optional>

#include "baolero/avatar/avatar.hpp"

/// Tools that measure an avatar at rest, for fitting clothes and items to it.
namespace baolero {

/// The bone that names a bone's body zone: the hips for the trunk, the head for the face, a hand
/// for its fingers and a foot for its toes. Any other bone is its own zone.
Bone zone_of(Bone bone);

/// The point nearest to `point` on the line segment through the middle of a zone.
Vec3 core_of(const Proportions& body, Bone zone, Vec3 point);

/// A body's scale, judged by the height of its head joint. It is 1 for a person 1.4 m tall.
float stature(const Proportions& body);

/// The humanoid bone that carries a joint, and whether the joint is on a spring.
struct Bearing {
  Bone bone = Bone::hips;  ///< The joint's own bone, or its nearest ancestor's.
  bool swings = false;
};

std::vector<Bearing> find_bearings(const Avatar& avatar);

/// Casts rays at an avatar's triangles. The avatar's mesh must outlive it, unchanged.
class BodyProbe {
 public:
  struct Hit {
    float distance_m;
    const Material* material;
    std::array<const Vertex*, 3> corners;
    Vec3 shares;  ///< Barycentric coordinates: the weight of each corner.
  };

  explicit BodyProbe(const Avatar& avatar, std::size_t first_primitive = 0);

  /// The entry for the joint that has the most weight on a vertex.
  Bearing bearing(const Vertex& vertex) const;

  /// Calls `hear` for each triangle that a ray hits, on either side, unsorted. `way` has length 1.
  void cast(Vec3 from, Vec3 way, const std::function<void(const Hit&)>& hear) const;

  /// The farthest hit in any of these zones. Parts on springs count only with `swinging_too`.
  std::optional<Hit> last_hit(Vec3 from, Vec3 way, std::span<const Bone> zones,
                              bool swinging_too = false) const;

 private:
  struct Facet {
    std::array<const Vertex*, 3> corners;
    const Material* material;
  };
  /// A node of the bounding volume hierarchy, in depth-first order. `next` skips its subtree.
  struct Box {
    Bounds bounds;
    std::size_t first = 0, count = 0, next = 0;
  };

  void split(std::size_t first, std::size_t count);

  std::vector<Bearing> bearings_;
  std::vector<Facet> facets_;
  std::vector<Box> boxes_;
};

/// Adds a joint that has this matrix in the model's space at rest, and returns its index.
int add_joint_at(Skeleton& skeleton, std::string name, int parent, const Mat4& matrix);

/// Appends vertices, primitives and morphs. Joint and texture indices are not renumbered.
void append_mesh(Mesh& mesh, Mesh more);

}  // namespace baolero
