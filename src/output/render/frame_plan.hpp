#pragma once

#include "model.hpp"

/// A scene as lists that either back end can draw without any more decisions.
namespace baolero::gpu {

/// The texels along a side of the shadow map, of which only the part under the actors is drawn.
inline constexpr int shadow_side_px = 384;

/// Instances of one model that are drawn together: one in full detail, or those of a crowd that are
/// at one level, from near to far.
struct InstanceGroup {
  const Model* model;
  std::size_t level = 0;
  std::uint32_t first = 0, count = 0;  ///< In `FramePlan::instances`.
  std::uint32_t outlined = 0;          ///< So many of the first have outlines.
  std::uint32_t first_material = 0;    ///< In `FramePlan::materials`, one for each primitive.
};

/// One stroke of a model, for the first `count` instances of a group.
struct DrawCall {
  const InstanceGroup* group;
  const Stroke* stroke;
  std::uint32_t count;

  Draw range() const { return stroke->ranges[group->level]; }
  std::size_t material() const { return group->first_material + stroke->primitive; }
};

struct FramePlan {
  FrameData data;
  /// What lies behind the actors and takes their shadows. With none, the picture has alpha.
  enum class Ground : std::uint8_t { none, backdrop, set } ground = Ground::none;
  bool keeps_depth = false;  ///< 2D figures stand among what is 3D.
  Area actor_area;           ///< No call draws outside it.
  Area shadow_area;          ///< The texels of the shadow map that are drawn.

  std::vector<InstanceData> instances;
  std::vector<Mat4> joints;  ///< Skinning matrices to the world.
  std::vector<float> weights;
  std::vector<MaterialData> materials;
  std::vector<BlobShadow> blobs;
  std::size_t posed_vertices = 0;  ///< Of all instances in full detail.

  std::vector<InstanceGroup> groups;
  /// In the order of drawing. The shadows fall on a set between the two lists.
  std::vector<DrawCall> solid, blended;
};

/// A painted background is footage, which has a floor at y = 0 and was filmed from any distance.
inline bool stands_in_footage(const SceneFrame& scene) {
  return !scene.backdrop.visible && scene.paint_background;
}

/// Fills a plan anew. `models` has the model of each of the scene's instances.
void plan_frame(const SceneFrame& scene, std::span<Model* const> models, Size size,
                FramePlan& plan);

/// Fills in the camera, the light and the areas, once the instances are there.
void plan_view(const SceneFrame& scene, Size size, FramePlan& plan);

}  // namespace baolero::gpu
