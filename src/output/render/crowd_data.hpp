#pragma once

#include "baolero/avatar/crowd.hpp"
#include "shader_data.hpp"

/// A crowd as the shaders read it.
namespace baolero::gpu {

struct Instance {
  Vec4 dye;
  std::uint32_t first_joint;
  std::int32_t first_weight;
  float outline;
  float padding = 0;
};

/// A shadow, laid out as a posed vertex is.
struct BlobShadow {
  Vec4 centre;
  float radius_m, darkness;
  Vec2 padding{0};
};

inline constexpr std::size_t most_blobs_each = 6;

/// One model among the vertices and indices of all.
struct CrowdKind {
  std::shared_ptr<const CrowdModel> model;
  std::int32_t first_vertex = 0;
  std::vector<DrawPart> parts;
  std::vector<std::vector<Draw>> draws;  ///< For each mesh level, each primitive's.
  float outline_m = 0;                   ///< The widest.
  float screen_outline = 0;
};

struct CrowdMeshes {
  std::vector<RestVertex> vertices;  ///< With the morphs at their weights at rest.
  std::vector<PaintVertex> paint;
  std::vector<Delta> deltas;
  std::vector<std::uint32_t> indices;
  std::vector<CrowdKind> kinds;
};

CrowdMeshes pack_crowd(std::span<const std::shared_ptr<const CrowdModel>> models);

/// The instances of one kind at one mesh level, from near to far.
struct CrowdBatch {
  std::size_t kind = 0, mesh = 0;
  std::uint32_t first = 0, count = 0;
  std::uint32_t outlined = 0;  ///< So many of the first.
};

/// Memory of the device's.
struct CrowdBuffers {
  std::span<Instance> instances;
  std::span<glm::mat3x4> joints;
  std::span<float> weights;
  std::span<BlobShadow> blobs;
};

struct CrowdPlan {
  std::vector<CrowdBatch> batches;
  std::uint32_t blob_count = 0;
};

/// Fills the buffers with those who are in view.
CrowdPlan plan_crowd(const Crowd& crowd, std::span<const CrowdKind> kinds, Size size,
                     const CrowdBuffers& buffers);

}  // namespace baolero::gpu
