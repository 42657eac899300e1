#pragma once

#include <memory>
#include <vector>

#include "baolero/avatar/avatar.hpp"

/// Levels of detail at run time. docs/reference/crowds.md describes them.
namespace baolero {

/// How an actor is animated beyond some distance, or below some height on the screen.
struct DetailLevel {
  float from_m = 0;
  float below_px = std::numeric_limits<float>::infinity();
  float poses_per_s = 0;  ///< Or 0 for one in every update.
  /// A joint whose skin reaches less far from it than this share of the height stays at rest.
  float least_reach = 0;
  bool springs = true, face = true, ik = true;
};

struct Detail {
  /// From near to far, and at least one. The heights are those of an adult at each distance,
  /// through a lens of 60 degrees at 1080p.
  std::vector<DetailLevel> levels{{},
                                  {5, 320, 30, 0.02f},
                                  {15, 105, 15, 0.06f, false, false, false},
                                  {30, 53, 10, 0.09f, false, false, false}};
  bool by_size = false;  ///< Levels go by height on the screen, not by distance.
  /// An actor must be this share beyond a threshold to step down.
  float hysteresis = 0.1f;
  float fade_s = 0.4f;  ///< From one level to the next.
  /// How far a coarser mesh may be from the full one. At 0 there is no other.
  float mesh_error_px = 1;
  bool cull = true;  ///< Those out of view are not posed.
};

/// Everyone is posed whole in every update, in view or not.
inline Detail full_detail() { return {.levels = {{}}, .mesh_error_px = 0, .cull = false}; }

/// What the host's camera sees.
struct View {
  Mat4 view_projection{1};  ///< From the world to clip space, with any range of depth.
  Vec3 eye{0};
  float height_px = 1080;
  bool cut = false;  ///< It has jumped, so levels change at once.
};

/// An avatar's triangles at one coarseness, on its own vertices.
struct MeshLevel {
  float error_m = 0;
  std::vector<std::vector<std::uint32_t>> indices;  ///< For each primitive.

  std::size_t triangles() const;
};

/// What all the copies of one avatar share.
struct CrowdModel {
  CrowdModel(std::shared_ptr<const Avatar> its_avatar, const Detail& detail);

  /// A joint's place in the order in which levels keep them. Each level poses the first so many.
  struct Rank {
    int joint = 0;
    int parent = no_joint;  ///< An earlier rank.
    int last_level = 0;
    Mat4 inverse_rest{1};
  };

  std::shared_ptr<const Avatar> avatar;
  std::vector<Rank> ranks;
  std::vector<int> rank_of;               ///< For each joint.
  std::vector<std::size_t> joint_counts;  ///< For each level.
  std::vector<MeshLevel> meshes;          ///< From the full one on.
  float height_m = 0;
  /// No turn of its joints takes the skin out of this ball around the hips.
  Vec3 centre{0};
  float radius_m = 0;
};

}  // namespace baolero
