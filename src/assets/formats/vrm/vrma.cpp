#include "baolero/core/filter.hpp"
#include "baolero/formats/motion.hpp"
#include "gltf/glb_builder.hpp"
#include "human_take.hpp"

namespace baolero {

std::string encode_vrma(const Avatar& avatar, const TakeView& take) {
  std::vector<HumanPose> poses;
  std::vector<TakeFrame> faces;
  poses.reserve(take.frames);
  visit_human_poses(avatar, take, [&](const HumanPose& pose, const TakeFrame& frame) {
    poses.push_back(pose);
    faces.push_back({.expression_weights = frame.expression_weights, .gaze = frame.gaze});
  });
  const auto each = [&](auto value) { return tabulate(poses.size(), value); };
  const Proportions& body = avatar.proportions;
  GlbBuilder glb;
  AnimationWriter animation(glb, take);
  Json nodes;
  Json vrma{{"specVersion", "1.0"}};
  const auto add_node = [&](std::string_view name) {
    nodes.push_back({{"name", name}});
    return static_cast<int>(nodes.size()) - 1;
  };

  PerBone<int> node_of;
  for (const Bone bone : all_bones) {
    // The gaze moves the eyes.
    if (!avatar.skeleton.has(bone) || bone == Bone::left_eye || bone == Bone::right_eye) continue;
    const int node = node_of[bone] = add_node(bone_name(bone));
    const Bone parent = present_parent(avatar.skeleton, bone);
    if (bone != Bone::hips) nodes[node_of[parent]]["children"].push_back(node);
    nodes[node]["translation"] =
        to_array(body.rest[bone] - (bone == Bone::hips ? Vec3(0) : body.rest[parent]));
    vrma["humanoid"]["humanBones"][bone_name(bone)]["node"] = node;
    animation.add(node, each([&](std::size_t t) { return poses[t].rotations[bone]; }));
  }
  animation.add(0, "translation", each([&](std::size_t t) {
                  return body.rest[Bone::hips] + poses[t].travel * body.leg_length_m();
                }));

  Json roots{0};
  for (std::size_t i = 0; i < avatar.expressions.size(); ++i) {
    const auto weights = each([&](std::size_t t) {
      const auto& shown = faces[t].expression_weights;
      return x_axis * (i < shown.size() ? shown[i] : 0);
    });
    const bool looks = i < face_count && group_of(all_faces[i]) == FaceGroup::look;
    if (looks || std::ranges::count(weights, Vec3(0)) == std::ssize(weights)) continue;
    const std::string& name = avatar.expressions[i].name;
    const int node = add_node("expression_" + name);
    roots.push_back(node);
    vrma["expressions"][i < face_count && all_faces[i] <= Face::neutral ? "preset" : "custom"][name]
        ["node"] = node;
    animation.add(node, "translation", weights);
  }

  const int gaze = add_node("lookAt");
  roots.push_back(gaze);
  vrma["lookAt"] = {{"node", gaze}, {"offsetFromHeadBone", to_array(avatar.look_at.offset)}};
  animation.add(gaze, each([&](std::size_t t) {
                  return glm::angleAxis(faces[t].gaze.x, y_axis) *
                         glm::angleAxis(-faces[t].gaze.y, x_axis);
                }));

  Json& document = glb.document();
  document["nodes"] = nodes;
  document["scenes"].push_back({{"nodes", roots}});
  document["scene"] = 0;
  glb.extend(document, "VRMC_vrm_animation") = vrma;
  return glb.encode();
}

}  // namespace baolero
