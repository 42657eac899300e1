#pragma once

#include <filesystem>
#include <optional>
#include <span>
#include <string>

#include "baolero/avatar/reduce_take.hpp"

/// The file of a pack: a binary glTF that is also a VRM 1.0. docs/reference/packs.md describes it.
namespace baolero {

inline constexpr std::size_t max_coarser_levels = 8;

struct PackedMotion {
  std::string name;
  ReducedTake keys;  ///< The keys of its joints may also be steps or cubic.
};

struct Packing {
  /// Uses EXT_meshopt_compression, and quantises weights and normals. Other numbers are kept
  /// exactly, and compress far better if they are multiples of a power of two.
  bool compress = false;
  int normal_bits = 12;
  /// The most joints in one skin, unless a single primitive needs more. At 0 there is one skin.
  std::size_t max_bones_per_draw = 0;
  /// A PNG or JPEG file for each texture whose own file is KTX2, for loaders that cannot read that.
  std::vector<std::string> fallbacks;
  std::vector<PackedMotion> motions;
  std::string thumbnail;  ///< A PNG or JPEG file, or empty.
};

/// Encodes a pack, with one draw call for each primitive. Credits are written as by `encode_vrm`.
std::string encode_packed(const Avatar& avatar, const Packing& packing);

/// For each primitive, whether any morph moves it.
std::vector<bool> find_morphing(const Mesh& mesh);

/// The sorted joints that influence the triangles in `indices`.
std::vector<std::uint16_t> joints_of(const Mesh& mesh, std::span<const std::uint32_t> indices);

/// What a file costs in an engine that loads it as it is, without merging anything.
struct FileCost {
  std::size_t bytes = 0;  ///< Includes the external files that it refers to.
  std::size_t nodes = 0;
  std::size_t draws = 0;
  std::size_t bones_per_draw = 0;  ///< The number of joints in its largest skin.
};

/// Measures a glTF or GLB file. Returns nothing for any other format.
std::optional<FileCost> measure_gltf(std::string_view bytes, const std::filesystem::path& path);

/// Decodes PNG, JPEG, WebP, or ASTC in KTX2. Returns nothing if it is damaged or too large.
std::optional<Image> decode_texture(std::string_view file);

}  // namespace baolero
