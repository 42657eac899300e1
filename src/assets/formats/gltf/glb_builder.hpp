#pragma once

#include <nlohmann/json.hpp>
#include <span>
#include <string>

#include "baolero/avatar/avatar.hpp"
#include "baolero/rig/take.hpp"

namespace baolero {

using Json = nlohmann::json;

template <int N>
Json to_array(glm::vec<N, float> vector) {
  Json array;
  for (int i = 0; i < N; ++i) array.push_back(vector[i]);
  return array;
}

/// The index of a value in a list, to which it is added if it is new.
std::size_t intern(Json& list, const Json& value);

/// A glTF document and its one buffer.
class GlbBuilder {
 public:
  /// What a buffer view is bound as.
  enum class Use : std::uint16_t { data = 0, vertices = 34962, indices = 34963 };

  GlbBuilder();

  Json& document() { return document_; }

  /// Each stores the values and returns the index of their accessor.
  int add(std::span<const float> values);
  int add(std::span<const std::uint32_t> indices);
  int add(std::span<const Vec2> coordinates);
  int add(std::span<const Vec3> values, Use use);
  int add(std::span<const Vec4> values, Use use);
  int add(std::span<const std::array<std::uint16_t, 4>> joints);
  int add(std::span<const Mat4> matrices);
  /// `count` vectors that are zero, except at some rising places.
  int add_sparse(std::size_t count, std::span<const std::uint32_t> places,
                 std::span<const Vec3> values);

  /// Adds bytes to the buffer, and returns the members that say where they are.
  Json store(std::span<const std::byte> bytes);
  /// Returns the index of a buffer view.
  int add_view(std::span<const std::byte> bytes, Use use = Use::data);

  /// An extension of a part of the document, which is declared as used.
  Json& extend(Json& owner, const char* name);
  /// Declares an extension that a loader cannot do without.
  void require(const char* name);

  /// Makes room at the end of the buffer for floats that the caller writes after what `encode`
  /// returns. Returns their accessor. Nothing may be stored afterwards.
  int reserve(const char* type, std::size_t count, std::size_t bytes);

  std::string encode();

 private:
  int add_accessor(std::span<const std::byte> bytes, Use use, Json accessor);

  Json document_;
  std::string buffer_;
  std::size_t reserved_bytes_ = 0;
};

/// Adds one animation to a document, with a key for each frame of a take.
class AnimationWriter {
 public:
  AnimationWriter(GlbBuilder& glb, const TakeView& take);
  void add(int node, std::span<const Quat> rotations);
  void add(int node, const char* path, std::span<const Vec3> values);
  void add(int node, const char* path, int accessor);

 private:
  GlbBuilder* glb_;
  int times_;
};

/// Where the primitives and morphs of an avatar are in a document.
struct MeshLayout {
  struct Node {
    int index = 0;
    Viewers viewers = Viewers::automatic;
    std::vector<int> morphs;  ///< For each target of its mesh.
  };
  std::vector<Node> nodes;
  std::vector<int> materials;  ///< For each primitive.
};

/// Adds a scene with the credits, in which joint i is node i.
void add_skeleton(GlbBuilder& glb, const Avatar& avatar);
/// Adds a node for each joint in a pose, and returns the index of the first.
int add_joints(GlbBuilder& glb, const Skeleton& skeleton, const Pose& pose,
               const std::string& prefix = "");
/// Adds a skin of the nodes from `first_joint` on.
void add_skin(GlbBuilder& glb, const Skeleton& skeleton, int first_joint);
/// Adds the credits, and what our own characters need to load back whole.
void add_credits(GlbBuilder& glb, const Avatar& avatar);

std::vector<Mat4> inverse_binds(const Skeleton& skeleton);
/// Texture i is image i. A KTX2 one may have a file to fall back on.
void add_images(GlbBuilder& glb, std::span<const Texture> textures,
                std::span<const std::string> fallbacks = {});
/// Each returns the new index: of the material, and of the node.
int add_material(GlbBuilder& glb, const Material& material);
int add_mesh_node(GlbBuilder& glb, Json mesh, std::size_t skin);
/// Adds the images, materials and meshes, with a node for each mesh. The first has the morphs.
void add_meshes(GlbBuilder& glb, const Avatar& avatar, std::size_t skin);
/// Adds the extensions of VRM 1.0.
void add_vrm(GlbBuilder& glb, const Avatar& avatar, const MeshLayout& layout);

/// Adds the avatar's scene. Joint i is node i, and the meshes' nodes follow the last joint.
void add_avatar(GlbBuilder& glb, const Avatar& avatar);

inline int mesh_node(const Avatar& avatar) {
  return static_cast<int>(avatar.skeleton.joints.size());
}

}  // namespace baolero
