#include "baolero/formats/gltf.hpp"

#include <algorithm>

#include "baolero/core/filter.hpp"
#include "glb_builder.hpp"

namespace baolero {
namespace {

void add_credits(Json& asset, const Avatar& avatar) {
  asset["copyright"] = credit_line(avatar);
  Json& kept = asset["extras"]["avatar"] = {{"name", avatar.name},
                                            {"authors", avatar.credits.authors},
                                            {"licence", avatar.credits.licence}};
  for (const auto& [name, value] : avatar.credits.terms) kept["terms"][name] = value;
}

/// What glTF and VRM have no place for, so that our own characters load back whole.
void add_body(Json& document, const Avatar& avatar) {
  if (!avatar.soft_body && !avatar.four_legged) return;
  Json& ours = document["extras"]["baolero"] = {{"version", 1}, {"fourLegged", avatar.four_legged}};
  for (const Bone bone : all_bones)
    if (avatar.suppleness[bone] != 1) ours["suppleness"][bone_name(bone)] = avatar.suppleness[bone];
  if (!avatar.soft_body) return;
  const SoftBody& body = *avatar.soft_body;
  ours["softBody"] = {{"flesh", body.flesh},
                      {"baseY", body.base_y_m},
                      {"hullCentre", to_array(body.hull_centre)},
                      {"hullRadii", to_array(body.hull_radii)},
                      {"handRadius", body.hand_radius_m},
                      {"handOffset", body.hand_offset_m}};
}

void add_animation(GlbBuilder& glb, const Avatar& avatar, const Take& take) {
  const auto& frames = take.frames;
  AnimationWriter animation(glb, take);

  for (int joint = 0; joint < mesh_node(avatar); ++joint) {
    const Transform& rest = avatar.skeleton.joints[joint].rest;
    for (const auto part : {&Transform::translation, &Transform::scale}) {
      const char* path = part == &Transform::scale ? "scale" : "translation";
      const auto values =
          tabulate(frames.size(), [&](std::size_t t) { return frames[t].pose[joint].*part; });
      if (std::ranges::count(values, rest.*part) < std::ssize(values))
        animation.add(joint, path, values);
    }
    const auto rotations =
        tabulate(frames.size(), [&](std::size_t t) { return frames[t].pose[joint].rotation; });
    // The hips always have a channel, as an animation may not be empty.
    if (joint == avatar.skeleton.humanoid[Bone::hips] ||
        std::ranges::count(rotations, rest.rotation) < std::ssize(rotations))
      animation.add(joint, rotations);
  }

  std::vector<float> weights;
  for (const TakeFrame& frame : frames)
    weights.insert(weights.end(), frame.morph_weights.begin(), frame.morph_weights.end());
  if (!weights.empty()) animation.add(mesh_node(avatar), "weights", glb.add(weights));
}

}  // namespace

void add_skeleton(GlbBuilder& glb, const Avatar& avatar) {
  Json nodes;
  Json roots;
  for (const Joint& joint : avatar.skeleton.joints) {
    const Quat turn = joint.rest.rotation;
    (joint.parent == no_joint ? roots : nodes[joint.parent]["children"]).push_back(nodes.size());
    nodes.push_back({{"name", joint.name},
                     {"translation", to_array(joint.rest.translation)},
                     {"rotation", {turn.x, turn.y, turn.z, turn.w}},
                     {"scale", to_array(joint.rest.scale)}});
  }
  Json& document = glb.document();
  add_credits(document["asset"], avatar);
  add_body(document, avatar);
  document["nodes"] = nodes;
  document["scenes"].push_back({{"nodes", roots}});
  document["scene"] = 0;
}

std::vector<Mat4> inverse_binds(const Skeleton& skeleton) {
  std::vector<Mat4> binds = rest_matrices(skeleton);
  for (Mat4& bind : binds) bind = Mat4(glm::mat4x3(glm::inverse(bind)));  // An exact last row.
  return binds;
}

int add_mesh_node(GlbBuilder& glb, Json mesh, std::size_t skin) {
  Json& document = glb.document();
  const auto node = static_cast<int>(document["nodes"].size());
  document["scenes"][0]["nodes"].push_back(node);
  document["nodes"].push_back(
      {{"name", mesh["name"]}, {"mesh", document["meshes"].size()}, {"skin", skin}});
  document["meshes"].push_back(std::move(mesh));
  return node;
}

void add_avatar(GlbBuilder& glb, const Avatar& avatar) {
  add_skeleton(glb, avatar);
  add_images(glb, avatar.textures);
  for (const Primitive& primitive : avatar.mesh.primitives) add_material(glb, primitive.material);
  add_meshes(glb, avatar);
  const Json skin{
      {"joints", tabulate(avatar.skeleton.joints.size(), [](std::size_t i) { return i; })},
      {"inverseBindMatrices", glb.add(inverse_binds(avatar.skeleton))}};
  glb.document()["skins"].push_back(skin);
}

std::string encode_glb(const Avatar& avatar) {
  GlbBuilder glb;
  add_avatar(glb, avatar);
  return glb.encode();
}

std::string encode_glb(const Avatar& avatar, const Take& take) {
  GlbBuilder glb;
  add_avatar(glb, avatar);
  add_animation(glb, avatar, take);
  return glb.encode();
}

}  // namespace baolero
