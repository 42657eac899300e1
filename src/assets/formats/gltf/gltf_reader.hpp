#pragma once

#include "gltf_file.hpp"

namespace baolero::loading {

/// A glTF file on its way into a draft, with what each of its indices has become.
struct GltfReader {
  GltfFile file;
  Draft draft;
  std::vector<int> joints;               ///< For each node.
  std::vector<std::vector<int>> morphs;  ///< For each node, one for each target of its mesh.
  /// Those of each material that is used, one for each kind of viewer; -1 is the default.
  std::multimap<int, int> primitives;
  std::map<int, int> textures;  ///< For each image that is used.

  Field root() const { return file.root(); }
  int joint(const Field& node) const { return joints[node.index(joints.size())]; }
  /// For an index that an avatar can do without. Unity leaves them dangling when a bone is deleted.
  bool finds(const Field& index, std::size_t list_size) {
    if (!index.is_within(list_size)) draft.warn(index.path() + " names nothing, and is left out");
    return index.is_within(list_size);
  }
};

/// From a field that holds a texture's index. Its image is decoded the first time.
TextureUse read_texture(GltfReader& reader, const Field& index);

/// Material -1 is glTF's default.
Material read_material(GltfReader& reader, int index);
/// Nothing if VRM 0.x leaves the material as glTF has it.
std::optional<Material> read_vrm0_material(GltfReader& reader, int index, Material plain);
/// UniVRM wrote glTF's emissive factor in sRGB until its version 0.107.
bool has_srgb_emission(const Field& root);
/// The unlit shaders of VRM 0.x ignore the colours of vertices, which glTF's would show.
void drop_unlit_vertex_colours(GltfReader& reader, const Field& vrm);

void read_node_mesh(GltfReader& reader, int node, Viewers viewers);
/// If no mesh has a skin, reads the file's skins all the same, for the bind pose that they hold.
void read_bare_skins(GltfReader& reader);

/// Each reads the humanoid, credits, expressions, gaze and springs.
void read_vrm0(GltfReader& reader, const Field& vrm);
void read_vrm1(GltfReader& reader, const Field& vrm);

/// The nodes that a VRM animation takes for bones, expressions and gaze.
void read_vrma(GltfReader& reader, const Field& vrma);
void read_animations(GltfReader& reader);
void read_constraints(GltfReader& reader);
void read_springs(GltfReader& reader);
int add_collider(Draft& draft, const Collider& collider);
SpringJoint read_spring_settings(const Field& source, const char* stiffness_name);
/// A chain with its name, centre and colliders, but no joints yet.
SpringChain begin_chain(GltfReader& reader, const Field& source,
                        const std::vector<std::vector<int>>& groups);

/// What the file says of a body of ours that is not a person's.
void read_body(GltfReader& reader);

/// Maps one bone by a name of VRM 1.0, or of 0.x if `old_thumbs`.
void map_vrm_bone(GltfReader& reader, std::string name, const Field& node, bool old_thumbs);
/// Keeps each member of `meta` as a term, except those that are kept elsewhere.
void keep_terms(Credits& credits, const Field& meta,
                std::initializer_list<std::string_view> except);
/// The expression of this name, which is added if it is new.
Expression& expression_named(Draft& draft, const std::string& name);
/// Binds a target of a node's mesh, or warns that there is none.
void bind_morph(GltfReader& reader, Expression& expression, int node, const Field& target,
                float weight);

}  // namespace baolero::loading
