#pragma once

#include "baolero/core/simd.hpp"
#include "frame_plan.hpp"

/// Our own rasteriser, for machines with no GPU. It gives the picture that the shaders give.
///
/// The vertices of each batch are placed, and its triangles sorted into tiles. Each tile is then
/// filled, eight samples at a time, and averaged while it is still in the cache.
namespace baolero::gpu::raster {

inline constexpr int tile_px = 64;

/// A texture as one slot reads it.
struct Map {
  std::vector<const Image*> levels;
  Sampler sampler;
};

/// The pair of shaders that a brush stands for.
enum class Kind : std::uint8_t { toon, outline, painted, surface, shadow };

using Maps = EnumArray<Slot, Map, slot_count>;

/// How a stroke is coloured in one frame.
struct Brush {
  Kind kind;
  Variant variant;
  const Maps* maps;
  const MaterialData* material = nullptr;
  const MeshData* mesh = nullptr;
};

/// A vertex in one frame.
struct alignas(32) Corner {
  /// What its brush has found here. A surface's has the normal, the way to the eye, and nothing
  /// that a pose leaves alone.
  std::array<float, 8> values;
  Vec4 clip;  ///< Divided by w, x and y count samples.
  Vec2 place;
  float cull;
  std::uint32_t vertex;  ///< Of the mesh.
};

struct Triangle {
  std::array<std::uint16_t, 3> corners;
  /// The samples that it may cover within its tile, both ends included.
  glm::u8vec2 low{}, high{};
};

/// Some of a stroke's triangles, with a list of their own of the mesh's vertices.
struct Patch {
  static constexpr std::size_t most_triangles = 2048;

  std::vector<std::uint32_t> vertices;  ///< It is padded to a multiple of eight.
  std::vector<Triangle> triangles;
};

/// As many instances of a patch as one thread prepares at a time.
struct Batch {
  Brush brush;
  const Patch* patch;
  Run instances;                ///< Of the plan's instances, or for a shadow of its blobs.
  std::vector<Corner> corners;  ///< Those of each instance in turn.
  std::vector<Mat3> dyes;       ///< For each instance, if the brush is dyed.
  std::vector<std::vector<Triangle>> in_tile;
};

struct RasterInput {
  const FramePlan& plan;
  std::span<const PosedVertex> posed;
  Size size;
  const FrameData& frame = plan.data;
  Area area = plan.actor_area;  ///< The pixels that tiles cover, from its corner on.
  glm::ivec2 tiles = (area.high - area.low + tile_px - 1) / tile_px;
};

inline constexpr int tile_side = 2 * tile_px;
inline constexpr int blocks_across = tile_side / 4;

/// Two rows of four samples.
struct alignas(64) Block {
  simd::Eight depth;
  simd::EightInts colour;
};

struct Tile {
  std::array<Block, std::size_t{blocks_across} * tile_px> blocks;
  std::array<Pixel, std::size_t{2} * tile_side> two_rows;
  glm::dvec2 origin;  ///< The middle of its first sample.
};

/// Finds the corners of a batch of a mesh.
void place_corners(const RasterInput& scene, Batch& batch);
/// Finds those of the squares that lay shadows over a set: one for each blob, or with no blobs one
/// for the shadow map.
void place_shadows(const RasterInput& scene, Batch& batch);

/// Leaves out the triangles that face away or cover no sample.
void sort_into_tiles(const RasterInput& scene, Batch& batch);

/// The steps of one tile. It is cleared, filled with batches, and laid over the picture. `depths`
/// is empty, or has two by two for each pixel.
void clear_tile(const RasterInput& scene, int index, Tile& tile);
void fill_tile(const RasterInput& scene, std::span<const Batch> batches, int index, Tile& tile);
void lay_down(const RasterInput& scene, Tile& tile, Image& picture, std::span<float> depths);

/// How dark the floor is, in the red of each texel.
void cast_shadow(const RasterInput& scene, Image& shadow);
/// One row of the backdrop, with the shadow map on its floor.
void paint_backdrop(const FrameData& frame, const Map& shadow, int y, Image& backdrop);
/// Darkens the backdrop's floor under a member of a crowd.
void paint_blob(const FrameData& frame, const BlobShadow& blob, Image& backdrop);

}  // namespace baolero::gpu::raster
