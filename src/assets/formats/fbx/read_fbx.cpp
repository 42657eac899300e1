#include <assimp/config.h>
#include <assimp/postprocess.h>
#include <assimp/scene.h>

#include <algorithm>
#include <assimp/Importer.hpp>
#include <glm/gtc/color_space.hpp>
#include <glm/gtc/type_ptr.hpp>

#include "baolero/core/limits.hpp"
#include "draft.hpp"
#include "image/image_codecs.hpp"

namespace baolero::loading {
namespace {

Vec3 to_vec(const aiVector3D& v) { return {v.x, v.y, v.z}; }
Mat4 to_mat(const aiMatrix4x4& m) { return glm::transpose(glm::make_mat4(&m.a1)); }

template <class T>
void add_key(Keys<T>& keys, double time_s, T value) {
  if (!std::isfinite(time_s) ||
      (!keys.times_s.empty() && static_cast<float>(time_s) <= keys.times_s.back()))
    return;
  keys.times_s.push_back(static_cast<float>(time_s));
  keys.values.push_back(value);
}

struct FbxReader {
  const aiScene* scene;
  std::filesystem::path path;
  Draft draft{};
  std::map<std::string, int> joints;
  std::map<std::string, int> textures;
  std::map<unsigned, int> primitives;

  /// An FBX holds paths of its author's machine, so only the last part of one is used.
  std::string find_image(const std::string& stored) const {
    if (const aiTexture* own = scene->GetEmbeddedTexture(stored.c_str()); own && own->mHeight == 0)
      return {reinterpret_cast<const char*>(own->pcData), own->mWidth};
    const std::string name = stored.substr(stored.find_last_of("/\\") + 1);
    for (const std::string& folder : {std::string(), std::string("textures/"),
                                      std::string("Textures/"), path.stem().string() + ".fbm/"})
      if (auto bytes = read_beside(path, folder + name)) return std::move(*bytes);
    return {};
  }

  int read_texture(const aiMaterial& source, aiTextureType type) {
    aiString stored;
    if (draft.wanted == Wanted::motion || source.GetTexture(type, 0, &stored) != AI_SUCCESS)
      return -1;
    const auto [place, fresh] = textures.try_emplace(stored.C_Str(), -1);
    if (!fresh) return place->second;
    std::string bytes = find_image(place->first);
    if (image_type(bytes).empty())
      draft.warn("its texture " + place->first +
                 " is not beside it as a PNG, JPEG or WebP, and is left out");
    else
      place->second = draft.add_texture(std::move(bytes), place->first);
    return place->second;
  }

  Material read_material(const aiMaterial& source) {
    Material material{
        .name = source.GetName().C_Str(), .shading = Shading::pbr, .double_sided = true};
    material.textures[Slot::normal].texture = read_texture(source, aiTextureType_NORMALS);
    const int base = material.textures[Slot::base].texture =
        read_texture(source, aiTextureType_DIFFUSE);
    aiColor3D colour(0.8f);
    source.Get(AI_MATKEY_COLOR_DIFFUSE, colour);
    // A texture takes the colour's place.
    if (base < 0)
      material.base_colour =
          glm::convertSRGBToLinear(glm::clamp(Vec3(colour.r, colour.g, colour.b), 0.f, 1.f));
    else if (std::ranges::any_of(draft.avatar.textures[base].image.pixels,
                                 [](Pixel pixel) { return pixel.a < 128; }))
      material.alpha_mode = AlphaMode::mask;
    return material;
  }

  void read_morphs(const aiMesh& mesh, std::uint32_t first) {
    auto& morphs = draft.avatar.mesh.morphs;
    for (const aiAnimMesh* form : std::span(mesh.mAnimMeshes, mesh.mNumAnimMeshes)) {
      if (!form->mVertices || form->mNumVertices != mesh.mNumVertices) continue;
      // Assimp splits a mesh by material, and its morphs with it.
      const std::string name = form->mName.C_Str();
      const auto known = std::ranges::find(morphs, name, &Morph::name);
      const auto index = known == morphs.end() ? draft.add_morph({name}) : known - morphs.begin();
      if (const auto& deltas = morphs[index].deltas;
          !deltas.empty() && deltas.back().vertex >= first)
        continue;
      for (unsigned i = 0; i < mesh.mNumVertices; ++i) {
        if (form->mVertices[i] == mesh.mVertices[i]) continue;
        draft.expect(0, 0, 1);
        morphs[index].deltas.push_back({first + i, to_vec(form->mVertices[i] - mesh.mVertices[i])});
      }
    }
  }

  void read_mesh(const aiMesh& mesh, int joint) {
    draft.expect(mesh.mNumVertices, mesh.mNumFaces, 0);
    Mesh& target = draft.avatar.mesh;
    const auto first = static_cast<std::uint32_t>(target.vertices.size());
    const std::uint16_t rigid = draft.add_bind({joint});
    for (unsigned i = 0; i < mesh.mNumVertices; ++i)
      target.vertices.push_back(
          {.position = to_vec(mesh.mVertices[i]),
           .normal = mesh.mNormals ? to_vec(mesh.mNormals[i]) : Vec3(0),
           .skin = {.joints = {rigid}, .weights = Vec4(0)},
           .uvs = {mesh.mTextureCoords[0] ? to_vec(mesh.mTextureCoords[0][i]) : Vec3(0)}});
    for (const aiBone* bone : std::span(mesh.mBones, mesh.mNumBones)) {
      const auto found = joints.find(bone->mName.C_Str());
      if (found == joints.end()) continue;
      const std::uint16_t bind =
          draft.add_bind({found->second, to_mat(bone->mOffsetMatrix), rigid});
      for (const aiVertexWeight& share : std::span(bone->mWeights, bone->mNumWeights))
        if (share.mVertexId < mesh.mNumVertices)
          add_influence(target.vertices[first + share.mVertexId].skin, bind, share.mWeight);
    }
    const auto [place, fresh] = primitives.try_emplace(mesh.mMaterialIndex, primitives.size());
    check_limit(primitives.size(), limits::max_avatar_materials, "materials");
    if (fresh)
      target.primitives.push_back({read_material(*scene->mMaterials[mesh.mMaterialIndex])});
    for (const aiFace& face : std::span(mesh.mFaces, mesh.mNumFaces))
      for (unsigned i = 0; face.mNumIndices == 3 && i < 3; ++i)
        target.primitives[place->second].indices.push_back(first + face.mIndices[i]);
    read_morphs(mesh, first);
  }

  /// Assimp counts a mesh's morphs in its own order, so they are found again by name.
  void read_morph_keys(const aiMeshMorphAnim& channel, double ticks_per_s, DraftClip& clip) const {
    const std::string owner = channel.mName.C_Str();
    const aiNode* node = scene->mRootNode->FindNode(owner.substr(0, owner.rfind('*')).c_str());
    if (!node || node->mNumMeshes == 0) return;
    const aiMesh& mesh = *scene->mMeshes[node->mMeshes[0]];
    const auto& morphs = draft.avatar.mesh.morphs;
    for (const aiMeshMorphKey& key : std::span(channel.mKeys, channel.mNumKeys))
      for (unsigned i = 0; i < key.mNumValuesAndWeights; ++i) {
        if (key.mValues[i] >= mesh.mNumAnimMeshes) continue;
        const auto morph = std::ranges::find(
            morphs, mesh.mAnimMeshes[key.mValues[i]]->mName.C_Str(), &Morph::name);
        add_key(clip.morphs[morph - morphs.begin()], key.mTime / ticks_per_s,
                static_cast<float>(key.mWeights[i]));
      }
  }

  void read_clip(const aiAnimation& animation) {
    DraftClip& clip = draft.clips.emplace_back(animation.mName.C_Str());
    const double ticks_per_s = animation.mTicksPerSecond > 0 ? animation.mTicksPerSecond : 1;
    for (const aiNodeAnim* channel : std::span(animation.mChannels, animation.mNumChannels)) {
      const auto joint = joints.find(channel->mNodeName.C_Str());
      if (joint == joints.end()) continue;
      JointTrack& track = clip.tracks.emplace_back(joint->second);
      for (const aiVectorKey& key : std::span(channel->mPositionKeys, channel->mNumPositionKeys))
        add_key(track.translation, key.mTime / ticks_per_s, to_vec(key.mValue));
      for (const aiVectorKey& key : std::span(channel->mScalingKeys, channel->mNumScalingKeys))
        add_key(track.scale, key.mTime / ticks_per_s, to_vec(key.mValue));
      for (const aiQuatKey& key : std::span(channel->mRotationKeys, channel->mNumRotationKeys))
        add_key(track.rotation, key.mTime / ticks_per_s,
                Quat(key.mValue.w, key.mValue.x, key.mValue.y, key.mValue.z));
    }
    for (const aiMeshMorphAnim* channel :
         std::span(animation.mMorphMeshChannels, animation.mNumMorphMeshChannels))
      read_morph_keys(*channel, ticks_per_s, clip);
  }
};

/// Assimp folds the pre- and post-rotations into each node, unless it is asked to keep them as
/// nodes of their own. So the file is read again for those.
std::vector<Quat> read_joint_orients(std::string_view bytes, const FbxReader& reader) {
  Assimp::Importer importer;
  importer.SetPropertyBool(AI_CONFIG_IMPORT_FBX_PRESERVE_PIVOTS, true);
  importer.SetPropertyBool(AI_CONFIG_IMPORT_FBX_READ_ANIMATIONS, false);
  const aiScene* scene = importer.ReadFileFromMemory(bytes.data(), bytes.size(), 0, "fbx");
  if (!scene || !scene->mRootNode) return {};
  std::vector<Quat> orients(reader.draft.avatar.skeleton.joints.size(), no_rotation);
  for (std::vector<const aiNode*> waiting{scene->mRootNode}; !waiting.empty();) {
    const aiNode& node = *waiting.back();
    waiting.pop_back();
    waiting.insert(waiting.end(), node.mChildren, node.mChildren + node.mNumChildren);
    const std::string name = node.mName.C_Str();
    const auto joint = reader.joints.find(name.substr(0, name.find("_$AssimpFbx$_")));
    if (joint != reader.joints.end() &&
        (name.ends_with("$_PreRotation") || name.ends_with("$_PostRotation")))
      orients[joint->second] *= rotation_of(to_mat(node.mTransformation));
  }
  return orients;
}

}  // namespace

Draft read_fbx(std::string_view bytes, const std::filesystem::path& path, Wanted wanted) {
  Assimp::Importer importer;
  importer.SetPropertyBool(AI_CONFIG_IMPORT_FBX_PRESERVE_PIVOTS, false);
  importer.SetPropertyBool(AI_CONFIG_IMPORT_FBX_READ_ANIMATIONS, wanted == Wanted::motion);
  // A joint that moves no skin still has its place in the bind pose.
  importer.SetPropertyBool(AI_CONFIG_IMPORT_REMOVE_EMPTY_BONES, false);
  const aiScene* scene =
      importer.ReadFileFromMemory(bytes.data(), bytes.size(),
                                  aiProcess_Triangulate | aiProcess_JoinIdenticalVertices |
                                      aiProcess_FlipUVs | aiProcess_ValidateDataStructure,
                                  "fbx");
  if (!scene || !scene->mRootNode)
    throw BadFile("it is damaged, cut short, or older than FBX 2011",
                  "Export it again as a recent FBX, or as GLB.");

  FbxReader reader{scene, path};
  reader.draft.format = "FBX";
  reader.draft.wanted = wanted;
  std::vector<std::pair<const aiNode*, int>> nodes{{scene->mRootNode, 0}};
  for (std::size_t i = 0; i < nodes.size(); ++i) {
    const aiNode& node = *nodes[i].first;
    const int joint = nodes[i].second = reader.draft.add_joint(
        {node.mName.C_Str(), nodes[i].second, decompose(to_mat(node.mTransformation))});
    // A mesh may share its name with a bone.
    if (node.mNumMeshes == 0 || !reader.joints.contains(node.mName.C_Str()))
      reader.joints[node.mName.C_Str()] = joint;
    for (const aiNode* child : std::span(node.mChildren, node.mNumChildren))
      nodes.emplace_back(child, joint);
  }
  for (const auto& [node, joint] : nodes)
    for (const unsigned mesh : std::span(node->mMeshes, node->mNumMeshes))
      reader.read_mesh(*scene->mMeshes[mesh], joint);
  for (const aiAnimation* animation : std::span(scene->mAnimations, scene->mNumAnimations))
    reader.read_clip(*animation);
  const bool has_skin =
      std::ranges::any_of(reader.draft.binds, [](const Bind& bind) { return bind.skin >= 0; });
  if (!reader.draft.clips.empty() && !has_skin)
    reader.draft.joint_orients = read_joint_orients(bytes, reader);
  return std::move(reader.draft);
}

}  // namespace baolero::loading
