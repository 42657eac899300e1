#pragma once

#include "strokes.hpp"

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

/// How a stroke is coloured.
struct Brush {
  Kind kind;
  Variant variant;
  int primitive = 0;
  EnumArray<Slot, Map, slot_count> maps{};
  MaterialData material{};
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

/// So many of a stroke's triangles as one thread prepares at a time.
struct Batch {
  static constexpr std::size_t most_triangles = 2048;

  const Brush* brush;
  std::vector<std::uint32_t> vertices;
  std::vector<Corner> corners;
  std::vector<Triangle> triangles;
  std::vector<std::vector<Triangle>> in_tile;
};

struct RasterInput {
  const FrameData& frame;
  std::span<const PosedVertex> posed;
  std::span<const PaintVertex> paint;
  Size size;
  Area area;  ///< The pixels that tiles cover, from its corner on.
  glm::ivec2 tiles = (area.high - area.low + tile_px - 1) / tile_px;
};

/// Finds the corners of a batch of the mesh.
void place_corners(const RasterInput& scene, Batch& batch);

/// Leaves out the triangles that face away or cover no sample.
void sort_into_tiles(const RasterInput& scene, Batch& batch);

/// Lays one tile over the picture. `depths` is empty, or has two by two for each pixel.
void fill_tile(const RasterInput& scene, std::span<const Batch> batches, int tile, Image& picture,
               std::span<float> depths);

/// How dark the floor is, in the red of each texel.
void cast_shadow(const RasterInput& scene, const MeshData& mesh, Area area, Image& shadow);

/// The square that lays the shadow over a set.
void place_shadow(const RasterInput& scene, Batch& batch);

/// One row of the backdrop, with the shadow on its floor.
void paint_backdrop(const FrameData& frame, const Map& shadow, int y, Image& backdrop);

}  // namespace baolero::gpu::raster
