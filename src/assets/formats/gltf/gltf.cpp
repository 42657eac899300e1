#include "baolero/formats/gltf.hpp"

#include <algorithm>

#include "baolero/core/filter.hpp"
#include "glb_builder.hpp"

namespace baolero {
namespace {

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

}  // namespace

void add_credits(GlbBuilder& glb, const Avatar& avatar) {
  Json& asset = glb.document()["asset"];
  asset["copyright"] = credit_line(avatar);
  Json& kept = asset["extras"]["avatar"] = {{"name", avatar.name},
                                            {"authors", avatar.credits.authors},
                                            {"licence", avatar.credits.licence}};
  for (const auto& [name, value] : avatar.credits.terms) kept["terms"][name] = value;
  add_body(glb.document(), avatar);
}

int add_joints(GlbBuilder& glb, const Skeleton& skeleton, const Pose& pose,
               const std::string& prefix) {
  glb.document()["scene"] = 0;
  Json& roots = glb.document()["scenes"][0]["nodes"];
  Json& nodes = glb.document()["nodes"];
  const auto first = static_cast<int>(nodes.size());
  for (std::size_t j = 0; j < pose.size(); ++j) {
    const Joint& joint = skeleton.joints[j];
    const Quat turn = pose[j].rotation;
    (joint.parent == no_joint ? roots : nodes[first + joint.parent]["children"])
        .push_back(nodes.size());
    nodes.push_back({{"name", prefix + joint.name},
                     {"translation", to_array(pose[j].translation)},
                     {"rotation", {turn.x, turn.y, turn.z, turn.w}},
                     {"scale", to_array(pose[j].scale)}});
  }
  return first;
}

void add_skeleton(GlbBuilder& glb, const Avatar& avatar) {
  add_credits(glb, avatar);
  add_joints(glb, avatar.skeleton, rest_pose(avatar.skeleton));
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

void add_skin(GlbBuilder& glb, const Skeleton& skeleton, int first_joint) {
  const Json skin{
      {"joints", tabulate(skeleton.joints.size(), [&](std::size_t j) { return first_joint + j; })},
      {"inverseBindMatrices", glb.add(inverse_binds(skeleton))}};
  glb.document()["skins"].push_back(skin);
}

void add_avatar(GlbBuilder& glb, const Avatar& avatar) {
  add_skeleton(glb, avatar);
  add_meshes(glb, avatar, 0);
  add_skin(glb, avatar.skeleton, 0);
}

std::string encode_glb(const Avatar& avatar) {
  GlbBuilder glb;
  add_avatar(glb, avatar);
  return glb.encode();
}

}  // namespace baolero
