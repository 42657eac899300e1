#pragma once

#include "baolero/core/image.hpp"
#include "baolero/stage/backdrop.hpp"
#include "baolero/stage/camera.hpp"
#include "material_data.hpp"

/// What the shaders read, laid out as they declare it.
namespace baolero::gpu {

struct FrameData {
  Mat4 view_projection;
  Vec4 eye, ray_middle, ray_right, ray_down;
  Vec4 to_light, light_colour;
  Vec4 ambient, ambient_slope, environment;
  Vec4 wall_colour, glow_colour, floor_colour, dot_colour, shadow_tint;
  Vec4 glow;
  Vec4 shadow_area, shadow_part;
};

struct RestVertex {
  Vec3 position;
  std::uint32_t first_delta;
  Vec3 normal;
  std::uint32_t end_delta;
  glm::uvec4 joints;
  Vec4 weights;
};

struct Delta {
  Vec3 position;
  std::uint32_t morph;
  Vec3 normal;
  float padding = 0;
};

struct PosedVertex {
  Vec4 position, normal;
};

/// What no pose changes.
struct PaintVertex {
  std::array<Vec2, 2> uvs;
  Vec4 colour;
};

/// A range of the index buffer.
struct Draw {
  std::uint32_t first_index = 0;
  std::uint32_t index_count = 0;
};

/// How one primitive is drawn.
struct DrawPart {
  Variant surface;
  Draw solid, partial;
};

/// A box at rest around some of what one joint moves, with room for morphs and outlines.
struct Cluster {
  int joint = 0;
  Bounds bounds;
};

struct MeshData {
  std::vector<RestVertex> vertices;
  std::vector<PaintVertex> paint;
  std::vector<Delta> deltas;  ///< Grouped by vertex.
  std::vector<std::uint32_t> indices;
  std::vector<DrawPart> parts;
  Draw shadow;  ///< A coarse copy of the whole mesh. This and the next four leave out a set.
  std::vector<Cluster> clusters;
  float height_m = 0;
  float shadow_side_m = 0;
  int shadow_side_px = 64;
  bool has_set = false;
  float screen_outline = 0;  ///< The widest, in heights of the picture.
};

MeshData pack_mesh(const Avatar& avatar);

void skin_on_cpu(const MeshData& mesh, std::span<const Mat4> matrices,
                 std::span<const float> morph_weights, std::span<PosedVertex> posed);

/// The pixels from `low` up to, but without, `high`.
struct Area {
  glm::ivec2 low{0};
  glm::ivec2 high{0};

  bool empty() const { return low.x >= high.x || low.y >= high.y; }
};

struct FramePlan {
  FrameData data;
  Area actor_area;   ///< The actor does not leave it.
  Area shadow_area;  ///< The texels of the shadow that are drawn.
};

/// With no shadow's area.
FrameData frame_data(const Mat4& view_projection, const Camera& camera, const Backdrop& backdrop,
                     Size size);

FramePlan plan_frame(const MeshData& mesh, std::span<const Mat4> skin_matrices,
                     const Camera& camera, const Backdrop& backdrop, Size size);

}  // namespace baolero::gpu
