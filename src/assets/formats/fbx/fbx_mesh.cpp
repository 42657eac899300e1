#include "fbx_mesh.hpp"

#include <algorithm>
#include <glm/gtc/color_space.hpp>
#include <glm/gtc/type_ptr.hpp>
#include <map>

#include "baolero/codecs/png.hpp"
#include "image/image_codecs.hpp"

namespace baolero::fbx {
namespace {

using Doubles = std::vector<double>;
using Indices = std::vector<std::int32_t>;

void append_vector(Doubles& list, Vec3 vector) {
  list.insert(list.end(), {vector.x, vector.y, vector.z});
}

Doubles to_doubles(const Mat4& matrix) {
  return {glm::value_ptr(matrix), glm::value_ptr(matrix) + 16};
}

/// Programs disagree on FBX's texture transforms, so the colour texture's is applied here.
Doubles shown_uvs(const Mesh& mesh) {
  Doubles uvs(2 * mesh.vertices.size());
  for (const Primitive& primitive : mesh.primitives) {
    const TextureUse& use = primitive.material.textures[Slot::base];
    const glm::mat2 turn(std::cos(use.rotation), -std::sin(use.rotation), std::sin(use.rotation),
                         std::cos(use.rotation));
    for (const std::size_t index : primitive.indices) {
      const Vec2 uv = use.offset + turn * (use.scale * mesh.vertices[index].uvs[use.uv_set]);
      uvs[2 * index] = uv.x;
      uvs[2 * index + 1] = 1 - uv.y;
    }
  }
  return uvs;
}

std::int64_t add_geometry(Scene& scene, const Avatar& avatar) {
  Doubles places;
  Doubles normals;
  for (const Vertex& vertex : avatar.mesh.vertices) {
    append_vector(places, vertex.position * units_per_m);
    append_vector(normals, vertex.normal);
  }
  Indices corners;
  Indices materials;
  for (std::int32_t material = 0; const Primitive& primitive : avatar.mesh.primitives) {
    corners.insert(corners.end(), primitive.indices.begin(), primitive.indices.end());
    materials.resize(corners.size() / 3, material++);
  }
  Indices polygons = corners;
  for (std::size_t i = 2; i < polygons.size(); i += 3)
    polygons[i] = ~polygons[i];  // Ends a polygon.

  Node& geometry = scene.add("Geometry", avatar.name, "Geometry", "Mesh");
  geometry.add("GeometryVersion", 124);
  geometry.add("Vertices", places);
  geometry.add("PolygonVertexIndex", polygons);
  const auto element = [&](const char* kind, const char* name, const char* mapping,
                           const char* reference) -> Node& {
    Node& node = geometry.add(kind, 0);
    node.add("Version", 101);
    node.add("Name", name);
    node.add("MappingInformationType", mapping);
    node.add("ReferenceInformationType", reference);
    return node;
  };
  element("LayerElementNormal", "", "ByVertice", "Direct").add("Normals", normals);
  Node& uv = element("LayerElementUV", "UVMap", "ByPolygonVertex", "IndexToDirect");
  uv.add("UV", shown_uvs(avatar.mesh));
  uv.add("UVIndex", corners);
  element("LayerElementMaterial", "", "ByPolygon", "IndexToDirect").add("Materials", materials);
  std::vector kinds{"LayerElementNormal", "LayerElementUV", "LayerElementMaterial"};
  // A set's colours and light are in its vertices.
  if (std::ranges::any_of(avatar.mesh.vertices,
                          [](const Vertex& v) { return v.colour != Vec4(1); })) {
    Doubles colours;
    for (const Vertex& vertex : avatar.mesh.vertices) {
      append_vector(colours, glm::convertLinearToSRGB(Vec3(vertex.colour)));
      colours.push_back(vertex.colour.a);
    }
    Node& paint = element(kinds.emplace_back("LayerElementColor"), "Colour", "ByPolygonVertex",
                          "IndexToDirect");
    paint.add("Colors", colours);
    paint.add("ColorIndex", corners);
  }
  Node& layer = geometry.add("Layer", 0);
  layer.add("Version", 100);
  for (const char* kind : kinds) {
    Node& entry = layer.add("LayerElement");
    entry.add("Type", kind);
    entry.add("TypedIndex", 0);
  }
  return scene.last_id;
}

std::int64_t add_texture(Scene& scene, const Texture& texture, int index) {
  const std::string_view type = image_type(texture.file);
  const std::string name =
      "texture" + std::to_string(scene.textures + index) + (type == "image/jpeg" ? ".jpg" : ".png");
  Node& video = scene.add("Video", name, "Video", "Clip");
  video.add("Type", "Clip");
  // Autodesk's SDK extracts an embedded picture only if it has this property.
  video.add("Properties70").add("P", "Path", "KString", "XRefUrl", "", name);
  video.add("Filename", name);
  video.add("RelativeFilename", name);
  video.add("Content", Blob{type == "image/jpeg" || type == "image/png"
                                ? texture.file
                                : encode_png(texture.image, PngEffort::small).value()});
  Node& use = scene.add("Texture", name, "Texture");
  use.add("Type", "TextureVideoClip");
  use.add("Version", 202);
  use.add("FileName", name);
  use.add("RelativeFilename", name);
  scene.link(scene.last_id - 1, scene.last_id);
  return scene.last_id;
}

void add_materials(Scene& scene, const Avatar& avatar, std::int64_t model) {
  std::map<int, std::int64_t> textures;
  for (const auto& [material, indices, coarser, viewers] : avatar.mesh.primitives) {
    Node& node = scene.add("Material", material.name, "Material");
    const std::int64_t id = scene.last_id;
    node.add("Version", 102);
    node.add("ShadingModel", "Phong");
    Node& values =
        node.add("Properties70")
            .vector("DiffuseColor", "Color", glm::convertLinearToSRGB(material.base_colour))
            .vector("EmissiveColor", "Color", glm::convertLinearToSRGB(material.emissive_colour))
            .property("SpecularFactor", "Number", "A", 0.)
            .property("Shininess", "Number", "A", 2.);
    if (material.alpha_mode == AlphaMode::blend && material.opacity < 1)
      values.vector("TransparentColor", "Color", Vec3(1))
          .property("TransparencyFactor", "Number", "A", 1. - material.opacity)
          .property("Opacity", "double", "", double{material.opacity});
    scene.link(id, model);
    const auto link_texture = [&](Slot slot, const char* property) {
      const int texture = material.textures[slot].texture;
      if (texture < 0) return;
      if (!textures.contains(texture))
        textures[texture] = add_texture(scene, avatar.textures[texture], texture);
      scene.link(textures[texture], id, property);
    };
    link_texture(Slot::base, "DiffuseColor");
    link_texture(Slot::normal, "NormalMap");
    // In FBX a texture takes its colour's place, so one that is multiplied by black is left out.
    if (material.emissive_colour != Vec3(0)) link_texture(Slot::emissive, "EmissiveColor");
    if (material.alpha_mode != AlphaMode::opaque) link_texture(Slot::base, "TransparencyFactor");
  }
}

void add_skin(Scene& scene, const Avatar& avatar, std::int64_t geometry,
              std::span<const std::int64_t> joints, std::span<const Mat4> binds) {
  std::vector<std::pair<Indices, Doubles>> clusters(joints.size());
  for (std::int32_t index = 0; const Vertex& vertex : avatar.mesh.vertices) {
    for (int i = 0; i < 4; ++i) {
      if (vertex.skin.weights[i] <= 0) continue;
      clusters[vertex.skin.joints[i]].first.push_back(index);
      clusters[vertex.skin.joints[i]].second.push_back(vertex.skin.weights[i]);
    }
    ++index;
  }
  scene.add("Deformer", avatar.name, "Deformer", "Skin").add("Version", 101);
  const std::int64_t skin = scene.last_id;
  scene.link(skin, geometry);
  for (std::size_t i = 0; i < joints.size(); ++i) {
    Node& cluster = scene.add("Deformer", avatar.skeleton.joints[i].name, "SubDeformer", "Cluster");
    cluster.add("Version", 100);
    if (!clusters[i].first.empty()) {
      cluster.add("Indexes", clusters[i].first);
      cluster.add("Weights", clusters[i].second);
    }
    cluster.add("Transform", to_doubles(glm::inverse(binds[i])));
    cluster.add("TransformLink", to_doubles(binds[i]));
    scene.link(scene.last_id, skin);
    scene.link(joints[i], scene.last_id);
  }
}

void add_bind_pose(Scene& scene, std::int64_t model, std::span<const std::int64_t> joints,
                   std::span<const Mat4> binds) {
  Node& pose = scene.add("Pose", "bind", "Pose", "BindPose");
  pose.add("Type", "BindPose");
  pose.add("Version", 100);
  pose.add("NbPoseNodes", static_cast<std::int32_t>(joints.size() + 1));
  for (std::size_t i = 0; i <= joints.size(); ++i) {
    Node& entry = pose.add("PoseNode");
    entry.add("Node", i < joints.size() ? joints[i] : model);
    entry.add("Matrix", to_doubles(i < joints.size() ? binds[i] : Mat4(1)));
  }
}

std::vector<std::int64_t> add_morphs(Scene& scene, const Avatar& avatar, std::int64_t geometry) {
  std::vector<std::int64_t> channels;
  std::int64_t shapes = 0;
  for (const Morph& morph : avatar.mesh.morphs) {
    channels.push_back(0);
    if (morph.deltas.empty()) continue;
    if (shapes == 0) {
      scene.add("Deformer", avatar.name, "Deformer", "BlendShape").add("Version", 100);
      scene.link(shapes = scene.last_id, geometry);
    }
    Indices vertices;
    Doubles moves;
    Doubles turns;
    for (const MorphDelta& delta : morph.deltas) {
      vertices.push_back(static_cast<std::int32_t>(delta.vertex));
      append_vector(moves, delta.position * units_per_m);
      append_vector(turns, delta.normal);
    }
    Node& channel = scene.add("Deformer", morph.name, "SubDeformer", "BlendShapeChannel");
    channel.add("Version", 100);
    channel.add("DeformPercent", 100. * morph.rest_weight);
    channel.add("FullWeights", Doubles{100});
    scene.link(channels.back() = scene.last_id, shapes);
    Node& shape = scene.add("Geometry", morph.name, "Geometry", "Shape");
    shape.add("Version", 100);
    shape.add("Indexes", vertices);
    shape.add("Vertices", moves);
    shape.add("Normals", turns);
    scene.link(scene.last_id, channels.back());
  }
  return channels;
}

}  // namespace

std::vector<std::int64_t> add_mesh(Scene& scene, const Avatar& avatar,
                                   std::span<const std::int64_t> joints,
                                   std::span<const Mat4> binds) {
  Node& node = scene.add("Model", avatar.name + " mesh", "Model", "Mesh");
  node.add("Version", 232);
  node.add("Properties70")
      .property("DefaultAttributeIndex", "int", "", 0)
      .property("Credits", "KString", "U", credit_line(avatar));
  const std::int64_t model = scene.last_id;
  scene.link(model, 0);
  const std::int64_t geometry = add_geometry(scene, avatar);
  scene.link(geometry, model);
  add_materials(scene, avatar, model);
  add_skin(scene, avatar, geometry, joints, binds);
  add_bind_pose(scene, model, joints, binds);
  return add_morphs(scene, avatar, geometry);
}

}  // namespace baolero::fbx
