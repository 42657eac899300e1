#pragma once

#include "baolero/pack/pack.hpp"

/// The steps of packing, each of which changes an avatar in place.
namespace baolero::packing {

/// Puts new primitives in place of the old. Each takes the expression binds of its source.
void replace_primitives(Avatar& avatar, std::vector<Primitive> primitives,
                        std::span<const std::size_t> sources);
/// Whether an expression changes a primitive's material.
bool is_bound(const Avatar& avatar, std::size_t part);

/// Drops empty primitives, and gives each of the rest only vertices that it uses, of its own, no
/// two alike. Levels of detail are dropped.
void rebuild_vertices(Avatar& avatar);
/// Each renumbers the animations' tracks, and drops those of what is dropped. A morph that an
/// animation shows counts as used.
void drop_unused_morphs(Avatar& avatar, bool keep_unbound, std::span<AvatarAnimation> animations);
void drop_unused_joints(Avatar& avatar, std::span<AvatarAnimation> animations);

/// The largest power of two that is no more than a value.
float grid_below(float value);
template <class T>
T snapped(T value, float step) {
  return glm::round(value / step) * step + 0.f;  // The sum turns -0 into 0.
}
/// Rounds places, texture coordinates and morphs to grids. Returns how far a vertex moved.
float snap_mesh(Avatar& avatar, const Profile& profile);
/// Splits each primitive that has more joints.
void limit_bones(Avatar& avatar, std::size_t max_bones);
/// For the GPU's cache of vertices, or for the codec. What blends keeps its author's order.
void order_triangles(Mesh& mesh, bool for_codec);

/// Drops the textures that are unused, repeated or change nothing, and shrinks the rest to fit.
void tidy_textures(Avatar& avatar, int max_side_px);
/// Merges primitives where that cannot be seen, and then as the budget of draws demands. Each must
/// have vertices of its own.
void merge_materials(Avatar& avatar, const Profile& profile);

struct EncodedTextures {
  std::vector<std::string> fallbacks;
  std::optional<float> worst_psnr_db;
  std::size_t memory = 0;
};
/// Sets each texture's file.
Result<EncodedTextures> encode_textures(Avatar& avatar, const Profile& profile,
                                        const Monitor& monitor);

/// A PNG or JPEG file, which is shrunk unless the profile keeps textures as they are.
std::string encode_thumbnail(const Texture& thumbnail, const Profile& profile);

using FittedMotion = std::pair<PackedMotion, PackReport::Motion>;

std::size_t count_keys(const ReducedTake& take);
/// Leaves as few keys and digits as the tolerance allows.
FittedMotion pack_take(const Avatar& avatar, const std::string& name, const Take& take,
                       const Profile& profile);
/// Retargets a motion first.
FittedMotion pack_motion(const Avatar& avatar, const NamedMotion& motion, const Profile& profile);
/// An animation with a key on every frame is thinned like a take. Any other keeps its own keys.
Result<FittedMotion> pack_animation(const Avatar& avatar, const AvatarAnimation& animation,
                                    const Profile& profile);

}  // namespace baolero::packing
