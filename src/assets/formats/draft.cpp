#include "draft.hpp"

#include <algorithm>
#include <format>
#include <ranges>

#include "baolero/core/limits.hpp"
#include "image/image_codecs.hpp"

namespace baolero::loading {

void check_limit(std::size_t count, std::size_t limit, const char* what) {
  if (count > limit)
    throw BadFile(std::format("it is over the limit of {} {}", limit, what),
                  "Simplify it in the program that made it.");
}

int Draft::add_joint(Joint joint) {
  auto& joints = avatar.skeleton.joints;
  check_limit(joints.size(), limits::max_avatar_nodes, "nodes");
  int depth = 0;
  for (int above = joint.parent; above != no_joint; above = joints[above].parent) ++depth;
  check_limit(depth, limits::max_avatar_depth, "levels of nodes");
  // Authors hide things by scaling them to nothing, but a rest pose must have an inverse.
  for (int axis = 0; axis < 3; ++axis)
    if (std::abs(joint.rest.scale[axis]) < 1e-4f) joint.rest.scale[axis] = 1e-4f;
  const float length = glm::length(joint.rest.rotation);
  joint.rest.rotation = length > 1e-6f ? joint.rest.rotation / length : no_rotation;
  joints.push_back(std::move(joint));
  return static_cast<int>(joints.size()) - 1;
}

std::uint16_t Draft::add_bind(const Bind& bind) {
  check_limit(binds.size() + 1, UINT16_MAX, "joints in all its skins");
  binds.push_back(bind);
  return binds.size() - 1;
}

int Draft::add_morph(Morph morph) {
  check_limit(avatar.mesh.morphs.size() + 1, limits::max_avatar_morphs, "morphs");
  avatar.mesh.morphs.push_back(std::move(morph));
  return static_cast<int>(avatar.mesh.morphs.size()) - 1;
}

int Draft::add_texture(std::string file, const std::string& name) {
  auto image = decode_image(file, [&](Size size) {
    check_limit(std::max(size.width, size.height), limits::max_texture_side_px,
                "pixels on a texture's side");
    pixels_ += static_cast<std::size_t>(size.width) * size.height;
    check_limit(pixels_, limits::max_avatar_pixels, "pixels in all its textures");
  });
  if (!image) throw BadFile(name + " is damaged, or is not a PNG, JPEG or WebP image");
  if (image_type(file) == "image/ktx2") file.clear();  // Exports could not reuse it.
  avatar.textures.push_back({std::move(*image), std::move(file)});
  return static_cast<int>(avatar.textures.size()) - 1;
}

void Draft::expect(std::size_t vertices, std::size_t triangles, std::size_t deltas) {
  check_limit(vertices_ += vertices, limits::max_avatar_vertices, "vertices");
  check_limit(triangles_ += triangles, limits::max_avatar_triangles, "triangles");
  check_limit(deltas_ += deltas, limits::max_avatar_deltas, "moved vertices in all its morphs");
}

void Draft::warn(const std::string& text) {
  constexpr std::size_t enough = 20;
  if (warnings.size() < enough && !std::ranges::contains(warnings, text)) warnings.push_back(text);
}

std::vector<bool> weighted_binds(const Draft& draft) {
  std::vector<bool> weighted(draft.binds.size());
  for (const Vertex& vertex : draft.avatar.mesh.vertices) {
    const Skin& skin = vertex.skin;
    // A vertex with no weights follows its first bind, which is its mesh's node.
    if (skin.weights == Vec4(0)) weighted[skin.joints[0]] = true;
    for (int i = 0; i < 4; ++i)
      if (skin.weights[i] > 0) weighted[skin.joints[i]] = true;
  }
  return weighted;
}

std::string list_joints(const Skeleton& skeleton, std::span<const int> joints) {
  constexpr std::size_t most_names = 40;
  constexpr std::size_t most_name_bytes = 80;
  std::string list;
  for (const int joint : joints.first(std::min(joints.size(), most_names)))
    add_to_list(list, printable(skeleton.joints[joint].name.substr(0, most_name_bytes), '?'));
  if (joints.size() > most_names) list += std::format(" and {} more", joints.size() - most_names);
  return list;
}

std::string suggest_bone(std::string_view name) {
  return suggest(
      name, std::ranges::to<std::vector<std::string>>(std::views::transform(all_bones, bone_name)));
}

std::string bone_map_flag(const Draft& draft) {
  return draft.wanted == Wanted::motion ? "--motion-map" : "--bone-map";
}

bool has_fixed_hierarchy(const Draft& draft) {
  const Avatar& avatar = draft.avatar;
  return draft.is_vrm || avatar.four_legged || avatar.soft_body || !avatar.constraints.empty() ||
         !avatar.springs.chains.empty() || !avatar.springs.colliders.empty();
}

Result<std::string> read_beside(const std::filesystem::path& avatar,
                                const std::filesystem::path& name) {
  namespace fs = std::filesystem;
  std::error_code error;
  const fs::path folder = fs::weakly_canonical(fs::absolute(avatar, error).parent_path(), error);
  // Links are followed first, so that none leads out either.
  const fs::path inside = fs::weakly_canonical(folder / name, error).lexically_relative(folder);
  if (inside.empty() || *inside.begin() == ".." || name.native().contains('\0'))
    return fail(name.string() + " is outside the avatar's folder.",
                "Export it as one file, or with its images and buffers beside it.");
  return read_whole_file(avatar.parent_path() / inside, limits::max_avatar_bytes);
}

}  // namespace baolero::loading
