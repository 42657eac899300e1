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
  /// With EXT_meshopt_compression, and weights and normals in few bits. Other numbers are kept
  /// exactly, and are far smaller if they are multiples of a power of two.
  bool compress = false;
  int normal_bits = 12;
  /// No skin has more joints, unless one primitive does. At 0 there is one skin.
  std::size_t max_bones_per_draw = 0;
  /// A PNG or JPEG file for each texture whose own file is KTX2, for loaders that cannot read that.
  std::vector<std::string> fallbacks;
  std::vector<PackedMotion> motions;
  std::string thumbnail;  ///< A PNG or JPEG file, or empty.
};

/// Each primitive is one draw. Credits that are not VRM 1.0's are kept, beside a cautious
/// translation.
std::string encode_packed(const Avatar& avatar, const Packing& packing);

/// Whether a morph moves each primitive.
std::vector<bool> find_morphing(const Mesh& mesh);

/// The joints that move some triangles, in order.
std::vector<std::uint16_t> joints_of(const Mesh& mesh, std::span<const std::uint32_t> indices);

/// What a file costs a loader that takes it as it is, which merges nothing.
struct FileCost {
  std::size_t bytes = 0;  ///< With the files that it names.
  std::size_t nodes = 0;
  std::size_t draws = 0;
  std::size_t bones_per_draw = 0;  ///< Of its largest skin.
};

/// Nothing unless it is glTF.
std::optional<FileCost> measure_gltf(std::string_view bytes, const std::filesystem::path& path);

/// From a PNG, JPEG or WebP file, or a KTX2 file of ASTC. Nothing if it is damaged or too large.
std::optional<Image> decode_texture(std::string_view file);

}  // namespace baolero
